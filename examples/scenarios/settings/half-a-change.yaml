about: A min above max waits for the rest of the change, and does not hold up a valid desired.
run: 1h
groups:
  prod/web: {size: 2/2/10}
steps:
  - {at: 1m, put: {/nodetend/prod/web/min: 15}}
  - {at: 5m, put: {/nodetend/prod/web/desired: 4}}
  - {at: 50m, put: {/nodetend/prod/web/max: 20}}
expect:
  prod/web:
    size: 15/15/20
    writes: 2
    notice-text:
      - {code: edit-conflict, contains: min 15 is above max 10}
      - {code: scaled, contains: 2/2/10 to 2/4/10}

about: max-unavailable is set before the update.
run: 45m
groups:
  prod/web: {size: 1/2/4, zones: 2, max-unavailable: 2}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/max-unavailable: 3}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 1/2/4
    max-unavailable: 3
    release: 1.33.8-20260304
    updates: 1
    lowest: 2
    notices: [Update Started, Update Finished, Surplus Removed]

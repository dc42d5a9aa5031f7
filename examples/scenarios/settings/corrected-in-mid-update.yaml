about: A desired of 25 in mid-update brings nodes at once. It is corrected to 8, and the latest wins.
run: 90m
groups:
  prod/web: {size: 2/6/30}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/desired: 6}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 22m, put: {/nodetend/prod/web/desired: 25}}
  - {at: 24m, put: {/nodetend/prod/web/desired: 8}}
expect:
  prod/web: {size: 2/8/30, no-notices: [Edit Skipped]}

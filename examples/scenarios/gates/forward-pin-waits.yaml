about: Only a pin that goes back is an emergency. One that goes forward waits for the window.
run: 2h
groups:
  prod/web: {size: 1/1/2}
parameters: {/nodetend/prod/web/window: Mon 10:00-12:00}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
expect:
  prod/web: {release: 1.33.8-20260304, updates: 1, starts-after: 1h, no-notices: [Setting Rejected]}

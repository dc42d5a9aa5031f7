about: Only a pin that goes back is an emergency. One that goes forward waits for the window.
run: 30m
groups:
  prod/web: {size: 1/1/2}
parameters: {/nodetend/prod/web/window: Sat 02:00-06:00}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
expect:
  prod/web: {updates: 0, no-notices: [Setting Rejected]}

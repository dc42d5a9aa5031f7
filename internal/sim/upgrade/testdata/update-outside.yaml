about: Someone else starts the update, and nodetend removes the surplus.
run: 45m
groups:
  prod/web: {size: 1/2/4, zones: 2, max-unavailable: 2}
parameters: {/nodetend/prod/web/shrink: "on"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 7m, update: {group: prod/web}}
expect:
  prod/web:
    size: 1/2/4
    release: 1.33.8-20260304
    updates: 1
    lowest: 2
    notices: [Update Started, Update Finished, Surplus Removed]

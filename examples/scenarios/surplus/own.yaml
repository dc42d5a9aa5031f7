about: By default nodetend follows someone else's update, but does not shrink it.
run: 1h
groups:
  prod/web: {size: 2/2/4}
parameters: {/nodetend/prod/web/enroll: "on"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, update: {group: prod/web}}
expect:
  prod/web: {size: 2/2/4, writes: 0, notices: [Update Started, Update Finished], no-notices: [Drift Detected]}

about: An edit for a group that is not enrolled is told why it waits.
run: 10m
groups:
  prod/web: {size: 2/4/30}
parameters: {/nodetend/_defaults/enroll: "off"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/min: 6}}
expect:
  prod/web: {writes: 0, notice-text: [{code: edit-deferred, contains: not enrolled}]}

about: >-
  The cluster can't be reached in mid-drain, and the group is at its max, so the batch stays with no further call.
  The cordon is not forgotten, and comes off once the cluster answers.
run: 15m
eks: {launch: 30s}
groups: {prod/web: {size: 1/2/2, zones: 1}}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 2m10s, access: {cluster: prod, state: unreachable}}
  - {at: 6m, access: {cluster: prod, state: granted}}
expect:
  prod/web: {size: 1/3/3, cordoned: 0, protected: 0, notices: [Update Failed]}

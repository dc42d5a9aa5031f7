about: >-
  Someone deletes the old half just after its last pod was evicted. Update Finished still waits for that pod's successor.
run: 4m
eks: {launch: 30s}
groups:
  prod/web: {size: 1/1/3, zones: 1, standby: {}}
workloads:
  api: {group: prod/web, replicas: 1, startup: 5m}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 2m30s, standby: true, delete-group: prod/web}
expect:
  prod/web: {size: 1/1/3, ready: {api: 0}, notices: [Update Started], no-notices: [Update Finished, Update Failed]}

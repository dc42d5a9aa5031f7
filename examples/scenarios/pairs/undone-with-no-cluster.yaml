about: >-
  The cluster can't be reached in mid-switch, so the undo can't uncordon the old half. Once it can, that half loses its protection too.
run: 25m
eks: {launch: 30s, terminate: 20s}
groups:
  prod/web: {size: 1/2/6, zones: 1, standby: {}}
workloads:
  api: {group: prod/web, replicas: 4, budget: 1}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 2m15s, access: {cluster: prod, state: unreachable}}
  - {at: 6m, access: {cluster: prod, state: granted}}
expect:
  prod/web:
    {size: 1/2/6, nodes: 2, outcomes: [RolledBack], cordoned: 0, protected: 0, notice-text: [{code: cordons-left}]}

about: >-
  Someone asks for a rollback when half the pods have moved. They move back at once, within their budget.
run: 50m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 2, startup: 2m}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
  - {at: 18m, put: {/nodetend/prod/web/rollback: '20260304'}}
expect:
  prod/web:
    size: 2/6/12
    nodes: 6
    release: 1.33.8-20260115
    outcomes: [RolledBack]
    lowest-ready: {api: 10}
    cordoned: 0
    notices: [Rolled Back]
    protected: 0
    standby: {size: 0/0/12, nodes: 0, discovered: false}

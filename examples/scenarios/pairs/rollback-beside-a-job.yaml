about: >-
  A rollback does not wait for the job that the last switch has left on the standby. It goes back to that node too.
run: 50m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
  build: {group: prod/web, controller: Job, safe-to-evict: false, ends-at: 5h}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
  - {at: 30m, put: {/nodetend/prod/web/rollback: '20260304'}}
expect:
  prod/web:
    size: 2/6/12
    nodes: 6
    cordoned: 0
    protected: 0
    release: 1.33.8-20260115
    lowest-ready: {build: 1, api: 8}
    standby: {nodes: 0}
    notices: [Rolled Back]

about: >-
  Someone gives the old half a min while a job keeps its node. nodetend leaves that node to them, with no cordon or protection.
run: 50m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
  build: {group: prod/web, controller: Job, safe-to-evict: false, ends-at: 25m}
parameters:
  /nodetend/prod/web/strategy: 'pair'
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: '1.33.8-20260304'}}
  - {at: 20m, standby: true, resize: {group: prod/web, min: 1}}
expect:
  prod/web:
    cordoned: 0
    protected: 0
    notice-text: [{code: standby-left-alone, count: 1}]

about: >-
  drain is turned off while a job keeps an old node. Once the job has ended, no cordon or protection is left.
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
  - {at: 20m, put: {/nodetend/prod/web/drain: 'off'}}
expect:
  prod/web:
    cordoned: 0
    protected: 0
    standby: {real-name: web, nodes: 0}

about: >-
  While the job runs, its node is the only old one, and it takes no other pod.
run: 40m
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
expect:
  prod/web:
    size: 2/6/12
    nodes: 7
    cordoned: 1
    release: 1.33.8-20260304
    lowest-ready: {build: 1}
    standby: {nodes: 1}
    notice-text: [{code: update-finished, count: 1}]

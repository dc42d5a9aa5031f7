about: >-
  A job that must not be evicted keeps one old node, and the switch ends without it. A cut goes on meanwhile, and the node goes when the job has ended.
run: 100m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
  build: {group: prod/web, controller: Job, do-not-disrupt: true, ends-at: 80m}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
  - {at: 30m, put: {/nodetend/prod/web/desired: =4}}
expect:
  prod/web:
    size: 2/4/12
    nodes: 4
    release: 1.33.8-20260304
    cordoned: 0
    protected: 0
    lowest-ready: {api: 8}
    standby: {nodes: 0}
    notice-text: [{code: update-finished, count: 1}, {code: scaled, count: 1}]
    no-notices: [Drain Blocked, Update Failed]

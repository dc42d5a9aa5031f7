about: >-
  The standby can launch no node. The switch is undone, and no pod has moved.
run: 50m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, standby: true, fail-launches: {group: prod/web}}
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 2/6/12
    release: 1.33.8-20260115
    lowest-ready: {api: 12}
    protected: 0
    standby: {size: 0/0/12, discovered: false}
    notice-text: [{code: try-failed, count: 1}]

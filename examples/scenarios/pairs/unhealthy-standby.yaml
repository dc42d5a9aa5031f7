about: >-
  An unhealthy standby holds the release with one notice. The switch comes once it is well again.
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
  - {at: 0s, standby: true, health: {group: prod/web, issue: AccessDenied}}
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
  - {at: 10m, put: {/nodetend/prod/web/desired: 7}}
  - {at: 20m, standby: true, health: {group: prod/web, issue: none}}
expect:
  prod/web:
    size: 2/7/12
    release: 1.33.8-20260304
    starts-after: 20m
    notice-text: [{code: standby-unusable, count: 1}]

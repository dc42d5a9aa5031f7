about: >-
  The new half loses its Auto Scaling group in mid-switch. The switch turns round, and says why.
run: 25m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 2, startup: 2m}
parameters:
  /nodetend/prod/web/strategy: 'pair'
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: '1.33.8-20260304'}}
  - {at: 14m, delete-asg: prod/web}
expect:
  prod/web:
    size: 2/6/12
    notice-text: [{type: Update Failed, contains: AccessDenied, count: 0}]

about: >-
  A build that is not approved does not reach the standby either.
run: 30m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/approval: required
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    replacements: 0
    standby: {release: 1.33.8-20260115}
    notices: [Approval Needed]

about: >-
  After a switch, Terraform makes the first half again with its old sizes. A notice says that the standby runs nodes.
run: 50m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: 'pair'
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: '1.33.8-20260304'}}
  - {at: 20m, standby: true, recreate-group: prod/web}
expect:
  prod/web:
    any-of: [{notices: [Drift Detected]}, {notices: [Update Blocked]}]

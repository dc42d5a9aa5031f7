about: >-
  A person rolls back a new Kubernetes version. The group returns to the half that still has the earlier one.
run: 45m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: 'pair'
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/kubernetes: 'cluster'
steps:
  - {at: 0s, publish: {release: 1.34.4-20260304}}
  - {at: 1m, upgrade-cluster: {cluster: prod, kubernetes: '1.34'}}
  - {at: 30m, put: {/nodetend/prod/web/rollback: '1.34.4-20260304'}}
expect:
  prod/web:
    kubernetes: '1.33'
    notices: [Rolled Back]

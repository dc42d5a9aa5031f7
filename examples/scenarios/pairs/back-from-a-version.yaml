about: >-
  A pair can do what EKS can not. After an alarm it goes back to the half with the earlier Kubernetes version.
run: 70m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/kubernetes: cluster
  /nodetend/prod/web/alarms: web-5xx
  /nodetend/prod/web/on-alarm: rollback
steps:
  - {at: 0s, publish: {release: 1.34.4-20260304}}
  - {at: 1m, upgrade-cluster: {cluster: prod, kubernetes: '1.34'}}
  - {at: 40m, alarm: {name: web-5xx, state: ALARM}}
expect:
  prod/web:
    kubernetes: '1.33'
    replacements: 2
    notices: [Rolled Back]

about: >-
  Two nodes in the standby have pods that fit nowhere else. The half in use grows, and the standby is emptied.
run: 50m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4, cpu: 800m}
parameters:
  /nodetend/prod/web/strategy: 'pair'
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 5m, standby: true, resize: {group: prod/web, desired: 2}}
  - {at: 7m, resize: {group: prod/web, desired: 4}}
expect:
  prod/web:
    size: 2/6/12
    ready: {api: 12}
    standby: {nodes: 0}

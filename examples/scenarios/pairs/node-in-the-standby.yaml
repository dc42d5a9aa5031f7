about: >-
  An autoscaler with a fixed list of groups grows the standby. That node is drained away.
run: 25m
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 5m, standby: true, autoscaler: {group: prod/web, add: 1}}
expect:
  prod/web:
    size: 2/6/12
    nodes: 6
    replacements: 0
    standby: {size: 0/0/12, nodes: 0}
    notice-text: [{code: standby-has-nodes, count: 1}]

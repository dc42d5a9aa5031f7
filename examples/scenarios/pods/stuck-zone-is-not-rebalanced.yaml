about: One zone's nodes can't go. The cut stops while the zones are level, or the Auto Scaling group would replace one of them.
run: 30m
groups:
  prod/web: {size: 1/9/12}
workloads: {db: {group: prod/web, replicas: 3, node-selector: {topology.kubernetes.io/zone: us-east-1a}, cpu: 1200m, budget: 1}}
parameters: {/nodetend/prod/_defaults/drain: on}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: =5}}
expect:
  prod/web: {nodes: 7, lowest-ready: {db: 3}}

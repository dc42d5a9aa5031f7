about: A group goes to zero, and one of three replicas has room elsewhere. It is Ready there before the others are evicted.
run: 30m
groups:
  prod/old: {size: 0/3/4}
  prod/new: {size: 1/1/4}
workloads: {api: {group: prod/old, replicas: 3, cpu: 1200m, startup: 2m}}
parameters: {/nodetend/prod/_defaults/drain: on}
steps:
  - {at: 5m, put: {/nodetend/prod/old/desired: =0}}
expect:
  prod/old: {nodes: 0, lowest-ready: {api: 1}}

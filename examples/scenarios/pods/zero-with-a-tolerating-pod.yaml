about: A group goes to zero with pods that have no room elsewhere, and pods that tolerate the cordon. Neither waits for the other for ever.
run: 30m
groups:
  prod/gpu: {size: 0/2/4, labels: {role: gpu}}
  prod/web: {size: 2/3/4}
workloads: {model: {group: prod/gpu, replicas: 2, node-selector: {role: gpu}}, agent: {group: prod/gpu, replicas: 2, tolerates-all: true}}
parameters: {/nodetend/prod/_defaults/drain: on}
steps:
  - {at: 1m, put: {/nodetend/prod/gpu/desired: =0}}
expect:
  prod/gpu: {nodes: 0}

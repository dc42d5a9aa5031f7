about: Pods that need their group's labels and launch template find them on its twin.
run: 2h
stack: {AllowReplace: "true"}
groups:
  prod/batch:
    size: 1/4/8
    zones: 2
    launch-template: without-type
    capacity-type: SPOT
    labels: {pool: batch}
    taints: [{key: pool, value: batch, effect: NO_SCHEDULE}]
  prod/web: {size: 1/2/4}
workloads:
  worker: {group: prod/batch, replicas: 8, budget: 2, node-selector: {pool: batch}}
parameters: {/nodetend/prod/batch/drain: "on", /nodetend/prod/batch/strategy: replace}
steps:
  - {at: 1m, put: {/nodetend/prod/batch/instance-type: c6i.xlarge}}
expect:
  prod/batch: {size: 1/4/8, instance-type: c6i.xlarge, replacements: 1, ready: {worker: 8}, lowest-ready: {worker: 6}}

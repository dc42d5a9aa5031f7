about: A scale-in is left undone where the remaining nodes could not hold the pods.
groups:
  prod/web: {size: 1/6/10}
workloads:
  api: {group: prod/web, replicas: 6, cpu: 1500m}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/desired: "6"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: "3"}}
expect:
  prod/web: {size: 1/6/10, lowest-ready: {api: 6}, notices: [Drain Blocked]}

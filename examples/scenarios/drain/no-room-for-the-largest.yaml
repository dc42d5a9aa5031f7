about: Room enough in total is no use to a pod that fits on no single node.
groups:
  prod/web: {size: 1/4/10, zones: 1}
workloads:
  api: {group: prod/web, replicas: 4, cpu: 1100m}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/desired: "4"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: "3"}}
expect:
  prod/web: {size: 1/4/10, lowest-ready: {api: 4}, notice-text: [{code: cut-abandoned, contains: room for pod default/}]}

about: Cluster Autoscaler's own pod is marked safe-to-evict=false and holds a replacement, until evict-anyway names it.
run: 2h
stack: {AllowReplace: "true"}
groups: {prod/web: {size: 1/3/6}}
workloads:
  cluster-autoscaler: {group: prod/web, safe-to-evict: false}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 20m, put: {/nodetend/prod/web/evict-anyway: default/cluster-autoscaler-*}}
expect:
  prod/web:
    size: 1/3/6
    instance-type: m6i.large
    replacements: 1
    ready: {cluster-autoscaler: 1}
    notice-text: [{code: drain, contains: [cluster-autoscaler, safe-to-evict=false, evict-anyway]}]

about: The cluster refuses new pods, so a scale-in stops after one eviction and removes no node.
groups:
  prod/web: {size: 1/4/10}
workloads:
  api: {group: prod/web, replicas: 4}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/desired: "4", /nodetend/prod/web/max-unavailable: "1"}
steps:
  - {at: 1m, refuse-pods: {workload: api}}
  - {at: 2m, put: {/nodetend/prod/web/desired: "1"}}
  - {at: 40m, admit-pods: {workload: api}}
expect:
  prod/web:
    size: 1/4/10
    lowest: 4
    cordoned: 0
    lowest-ready: {api: 3}
    ready: {api: 4}
    notice-text: [{code: cut-abandoned, contains: [Deployment default/api has 3 of its 4 pods, denied the request]}]

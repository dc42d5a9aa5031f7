about: Nodes that are marked, or whose pods must not be evicted, are not the ones to go.
groups:
  prod/web: {size: 1/8/10, zones: 1}
workloads:
  logs: {group: prod/web, controller: DaemonSet}
  job: {group: prod/web, controller: none}
  cache: {group: prod/web, safe-to-evict: false}
  api: {group: prod/web, replicas: 16, budget: 2}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/desired: "8"}
steps:
  - {at: 0s, disable-scale-down: {group: prod/web, nodes: 3}}
  - {at: 1m, put: {/nodetend/prod/web/desired: "3"}}
expect:
  prod/web: {size: 1/3/10, cordoned: 0, ready: {api: 16, logs: 3}, lowest-ready: {api: 14, job: 1, cache: 1}}

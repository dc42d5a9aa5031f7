about: A drain whose execution is aborted is finished by the next.
groups:
  prod/web: {size: 1/6/10}
workloads:
  api: {group: prod/web, replicas: 12, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/desired: "6"}
steps:
  - {at: 0s, abort: {group: prod/web, state: Wait for evictions}}
  - {at: 1m, put: {/nodetend/prod/web/desired: "3"}}
expect:
  prod/web: {size: 1/3/10, cordoned: 0, lowest-ready: {api: 11}}

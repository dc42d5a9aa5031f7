about: A drain waits so long for its budget that its execution hands over to another.
run: 70m
groups:
  prod/web: {size: 1/4/6, zones: 1}
workloads:
  api: {group: prod/web, replicas: 8, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/drain-timeout: 1h, /nodetend/prod/web/desired: "4"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: "2"}}
  - {at: 90s, budget: {workload: api, max-unavailable: 0}}
  - {at: 40m, budget: {workload: api, max-unavailable: 1}}
expect:
  prod/web: {size: 1/2/6, nodes: 2, ready: {api: 8}, lowest-ready: {api: 7}, notices: [Scaled]}

about: A scale-in drains its nodes within the budget.
run: 25m
groups:
  prod/web: {size: 1/4/6, zones: 1}
workloads:
  api: {group: prod/web, replicas: 4, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/desired: "4"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: "2"}}
expect:
  prod/web: {size: 1/2/6, nodes: 2, ready: {api: 4}, lowest-ready: {api: 3}, notices: [Scaled]}

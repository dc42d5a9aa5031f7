about: A pod under two budgets can never be evicted, and someone else's cordon outlasts the attempt.
groups:
  prod/web: {size: 1/6/10}
workloads:
  api: {group: prod/web, replicas: 6, budget: 2, second-budget: 3}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/desired: "6"}
steps:
  - {at: 0s, cordon: {group: prod/web, nodes: 1}}
  - {at: 1m, put: {/nodetend/prod/web/desired: "3"}}
expect:
  prod/web:
    size: 1/6/10
    cordoned: 1
    notice-text: {code: cut-abandoned, contains: default/api-2}

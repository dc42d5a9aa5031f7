about: A cluster that is lost in mid-drain keeps its nodes, and a sweep lifts our cordons, and only ours, once it is back.
groups:
  prod/web: {size: 1/6/10}
workloads:
  api: {group: prod/web, replicas: 18, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/desired: "6"}
steps:
  - {at: 0s, cordon: {group: prod/web, nodes: 1}}
  - {at: 1m, put: {/nodetend/prod/web/desired: "3"}}
  - {at: 2m, access: {cluster: prod, state: unreachable}}
  - {at: 20m, access: {cluster: prod, state: granted}}
expect:
  prod/web: {size: 1/6/10, cordoned: 1, notice-text: [{code: cordons-left}]}

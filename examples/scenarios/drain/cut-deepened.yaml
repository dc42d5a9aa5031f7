about: A cut that is made deeper in mid-drain drains the further nodes too.
groups:
  prod/web: {size: 1/9/10}
workloads:
  api: {group: prod/web, replicas: 27, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/desired: "9"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: "6"}}
  - {at: 3m, put: {/nodetend/prod/web/desired: "3"}}
expect:
  prod/web: {size: 1/3/10, cordoned: 0, lowest-ready: {api: 26}}

about: A max below the live size is drained like any other cut.
groups:
  prod/web: {size: 1/6/10}
workloads:
  api: {group: prod/web, replicas: 12, budget: 1}
parameters: {/nodetend/prod/web/drain: "on"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/max: "3"}}
expect:
  prod/web: {size: 1/3/3, cordoned: 0, lowest-ready: {api: 11}}

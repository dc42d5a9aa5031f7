about: A budget closes in mid-drain, so the scale-in is given up and the nodes are opened again.
run: 30m
groups:
  prod/web: {size: 1/4/6, zones: 1}
workloads:
  api: {group: prod/web, replicas: 8, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/drain-timeout: 2m, /nodetend/prod/web/desired: "4"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: "2"}}
  - {at: 90s, budget: {workload: api, max-unavailable: 0}}
expect:
  prod/web: {size: 1/4/6, lowest: 4, ready: {api: 8}, lowest-ready: {api: 7}, notices: [Drain Blocked]}

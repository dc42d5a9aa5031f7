about: The cluster is lost in mid-drain, and the cordons are lifted once it is back.
run: 45m
groups:
  prod/web: {size: 1/4/6, zones: 1}
workloads:
  api: {group: prod/web, replicas: 8, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/drain-timeout: 2m, /nodetend/prod/web/desired: "4"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: "2"}}
  - {at: 90s, access: {cluster: prod, state: unreachable}}
  - {at: 20m, access: {cluster: prod, state: granted}}
expect:
  prod/web: {size: 1/4/6, lowest: 4, ready: {api: 8}, lowest-ready: {api: 7}, notices: [Drain Blocked]}

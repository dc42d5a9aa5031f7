about: A twin whose nodes never come is deleted, and the old group carries on.
run: 1h
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/3/6}
workloads:
  api: {group: prod/web, replicas: 6, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace}
steps:
  - {at: 0s, fail-launches: {group: prod/web}}
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
expect:
  prod/web: {size: 1/3/6, instance-type: m5.large, lowest: 3, lowest-ready: {api: 6}, notices: [Update Failed]}

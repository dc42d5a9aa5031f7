about: A budget closes in mid-drain, so the new group cannot be removed until it opens again.
run: 170m
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/2/4, zones: 1}
workloads:
  api: {group: prod/web, replicas: 6, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace, /nodetend/prod/web/drain-timeout: 2m}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 6m, budget: {workload: api, max-unavailable: 0}}
  - {at: 30m, delete: /nodetend/prod/web/instance-type}
  - {at: 30m, budget: {workload: api, max-unavailable: 1}}
expect:
  prod/web:
    size: 1/2/4
    instance-type: m5.large
    replacements: 1
    lowest: 2
    ready: {api: 6}
    lowest-ready: {api: 5}
    notices: [Update Started, Update Failed, Drain Blocked]

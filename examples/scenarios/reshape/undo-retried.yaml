about: A budget blocks a replacement and its undo. Once it opens, a retry removes the new group without waiting for the hour.
run: 35m
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/2/4, zones: 1}
workloads:
  api: {group: prod/web, replicas: 12, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/drain-timeout: 2m, /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 6m, budget: {workload: api, max-unavailable: 0}}
  - {at: 15m, budget: {workload: api, max-unavailable: 1}}
  - {at: 16m, put: {/nodetend/prod/web/paused: updates, /nodetend/prod/web/retry: now}}
expect:
  prod/web:
    nodes: 2
    instance-type: m5.large
    outcomes: [RolledBack]
    notice-text: {code: undo-not-drained, contains: can't be removed}

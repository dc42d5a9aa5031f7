about: A budget that closes in mid-drain keeps both groups. Once it opens, the twin goes and the next try succeeds.
run: 3h
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/3/6}
workloads:
  api: {group: prod/web, replicas: 12, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/drain-timeout: 10m, /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 6m, budget: {workload: api, max-unavailable: 0}}
  - {at: 40m, budget: {workload: api, max-unavailable: 1}}
expect:
  prod/web:
    size: 1/3/6
    instance-type: m6i.large
    replacements: 2
    cordoned: 0
    lowest: 3
    lowest-ready: {api: 11}
    notice-text:
      - {code: old-group-not-drained, contains: [web, api]}
      - {code: undo-not-drained, contains: can't be removed}

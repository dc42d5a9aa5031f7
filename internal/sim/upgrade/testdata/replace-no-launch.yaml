about: The new group's nodes never come, so it is deleted.
run: 50m
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/2/4, zones: 1}
workloads:
  api: {group: prod/web, replicas: 6, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 1m, fail-launches: {group: prod/web}}
expect:
  prod/web:
    size: 1/2/4
    instance-type: m5.large
    replacements: 1
    lowest: 2
    ready: {api: 6}
    lowest-ready: {api: 5}
    notices: [Update Started, Update Failed]

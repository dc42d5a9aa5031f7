about: An alarm in mid-drain undoes a replacement.
run: 40m
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/2/4, zones: 1}
workloads:
  api: {group: prod/web, replicas: 6, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace, /nodetend/prod/web/alarms: web-5xx}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 6m, alarm: {name: web-5xx, state: ALARM}}
expect:
  prod/web:
    size: 1/2/4
    instance-type: m5.large
    replacements: 1
    lowest: 2
    ready: {api: 6}
    lowest-ready: {api: 5}
    notices: [Update Started, Update Failed]

about: An alarm in mid-drain opens the old group again, and the twin is drained and deleted.
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/3/6}
workloads:
  api: {group: prod/web, replicas: 12, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace, /nodetend/prod/web/alarms: web-5xx}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 7m, alarm: {name: web-5xx, state: ALARM}}
expect:
  prod/web:
    size: 1/3/6
    instance-type: m5.large
    replacements: 1
    cordoned: 0
    lowest: 3
    lowest-ready: {api: 11}
    notice-text: [{code: try-failed, contains: [web-5xx, is deleted, try 1 of 3]}]

about: The autoscaler adds five nodes to the replacement group, and an alarm undoes the replacement. The old group takes over all 11.
run: 40m
stack: {AllowReplace: 'true'}
groups: {prod/web: {size: 2/6/12}}
workloads: {api: {group: prod/web, replicas: 12, budget: 1}}
parameters:
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/strategy: replace
  /nodetend/prod/web/alarms: web-5xx
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 400s, autoscaler: {group: prod/web, add: 5}}
  - {at: 560s, alarm: {name: web-5xx, state: ALARM}}
expect:
  prod/web:
    size: 2/11/12
    nodes: 11
    instance-type: m5.large
    outcomes: [RolledBack]
    ready: {api: 12}
    notices: [Update Failed]

about: >-
  One raise goes to the new group, and another comes just as an alarm undoes the replacement. The old group gets both.
run: 20m
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/3/6}
workloads:
  api: {group: prod/web, replicas: 6, startup: 3m}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace, /nodetend/prod/web/alarms: errors}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 5m, put: {/nodetend/prod/web/min: '2'}}
  - {at: 5m57s, put: {/nodetend/prod/web/max: '9'}}
  - {at: 6m, alarm: {name: errors, state: ALARM}}
expect:
  prod/web: {size: 2/3/9, instance-type: m5.large}

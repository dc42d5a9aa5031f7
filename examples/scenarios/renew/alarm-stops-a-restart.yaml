about: An alarm undoes the batch. The next try replaces only the nodes that are left.
run: 100m
groups: {prod/web: {size: 1/4/6, zones: 1}}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
  /nodetend/prod/web/alarms: errors
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 5m, alarm: {name: errors, state: ALARM}}
  - {at: 20m, alarm: {name: errors, state: OK}}
expect:
  prod/web:
    size: 1/4/6
    replaced: 4
    outcomes: [Failed, Successful]
    notice-text: [{code: update-started, contains: [3 nodes due for a restart], count: 1}]

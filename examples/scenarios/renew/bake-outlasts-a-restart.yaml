about: A node is restarted while a release bakes. An alarm after that still takes the group back.
run: 3h
groups: {prod/web: {size: 1/4/6, zones: 1}}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/alarms: errors
  /nodetend/prod/web/bake: 3h
  /nodetend/prod/web/on-alarm: rollback
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 60m, put: {/nodetend/prod/web/restart: all}}
  - {at: 90m, alarm: {name: errors, state: ALARM}}
expect:
  prod/web: {size: 1/4/6, release: 1.33.8-20260115, updates: 2, replacements: 1, outcomes: [Successful, Successful, Successful]}

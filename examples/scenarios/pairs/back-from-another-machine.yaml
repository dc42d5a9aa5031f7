about: >-
  An alarm fires after a restart has moved the group to Graviton. on-alarm takes it back to the half that it left.
run: 50m
groups:
  prod/web: {size: 2/6/12, standby: {ami-type: AL2023_ARM_64_STANDARD, instance-type: m7g.large}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/alarms: web-5xx
  /nodetend/prod/web/on-alarm: rollback
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 20m, alarm: {name: web-5xx, state: ALARM}}
  - {at: 30m, alarm: {name: web-5xx, state: OK}}
expect:
  prod/web:
    size: 2/6/12
    replacements: 2
    standby: {instance-type: m7g.large, nodes: 0}
    notices: [Rolled Back]

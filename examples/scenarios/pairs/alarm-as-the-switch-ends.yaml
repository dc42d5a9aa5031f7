about: >-
  An alarm fires just as the last old node goes. It counts against the release like any other.
run: 50m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 2, startup: 2m}
parameters:
  /nodetend/prod/web/strategy: 'pair'
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/alarms: 'web-5xx'
  /nodetend/prod/web/on-alarm: 'rollback'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: '1.33.8-20260304'}}
  - {at: 22m, alarm: {name: web-5xx, state: ALARM}}
  - {at: 31m, alarm: {name: web-5xx, state: OK}}
expect:
  prod/web:
    release: 1.33.8-20260115
    notices: [Alarm After Update, Rolled Back]

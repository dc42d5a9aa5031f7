about: While the first group bakes under on-alarm=halt, the others go one at a time. So its late alarm spares the third.
run: 30m
eks: {profile: observed}
groups:
  prod/api: {size: 1/6/12, labels: {pool: api}}
  prod/batch: {size: 1/6/12, labels: {pool: batch}}
  prod/web: {size: 1/6/12, labels: {pool: web}}
workloads:
  api: {group: prod/api, replicas: 12, budget: 4, node-selector: {pool: api}}
  batch: {group: prod/batch, replicas: 12, budget: 4, node-selector: {pool: batch}}
  web: {group: prod/web, replicas: 12, budget: 4, node-selector: {pool: web}}
parameters:
  /nodetend/prod/_defaults/enroll: on
  /nodetend/prod/_defaults/release: latest
  /nodetend/prod/_defaults/pace: fast
  /nodetend/prod/_defaults/drain: on
  /nodetend/prod/_defaults/on-alarm: halt
  /nodetend/prod/api/alarms: errors
  /nodetend/prod/batch/alarms: queue
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 15m, alarm: {name: errors, state: ALARM}}
expect:
  prod/api: {outcomes: [Successful], notices: [Alarm After Update]}
  prod/batch: {outcomes: [Successful], starts-after: 10m}
  prod/web: {updates: 0, notices: [Release Blocked]}

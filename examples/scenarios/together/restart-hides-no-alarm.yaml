about: The first group has a node restarted, and then its alarm fires on the new build. The others still go one at a time.
run: 55m
groups:
  prod/api: {size: 1/3/9}
  prod/batch: {size: 1/3/9}
  prod/jobs: {size: 1/3/9}
  prod/web: {size: 1/3/9}
parameters:
  /nodetend/prod/_defaults/enroll: on
  /nodetend/prod/_defaults/release: latest
  /nodetend/prod/_defaults/pace: fast
  /nodetend/prod/_defaults/drain: on
  /nodetend/prod/_defaults/window: 09:40-12:00
  /nodetend/prod/api/window: always
  /nodetend/prod/api/alarms: errors
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 25m, restart: {group: prod/api, nodes: 1}}
  - {at: 35m, alarm: {name: errors, state: ALARM}}
expect:
  prod/api: {outcomes: [Successful, Successful], updated-in-cluster: 3}

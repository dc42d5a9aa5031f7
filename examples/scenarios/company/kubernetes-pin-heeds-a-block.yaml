about: A pin for the new version does not take production past staging's alarm, since there is no way back.
run: 3h
groups: {staging/web: {size: 1/1/3, zones: 1}, prod/web: {size: 1/1/3, zones: 1}}
parameters:
  /nodetend/_defaults/enroll: "on"
  /nodetend/_defaults/kubernetes: cluster
  /nodetend/staging/web/alarms: a
  /nodetend/prod/web/after: staging/web
  /nodetend/prod/web/soak: 30m
  /nodetend/prod/web/release: 1.34.4-20260304
  /nodetend/staging/web/on-alarm: halt
steps:
  - {at: 1m, publish: {release: 1.34.4-20260304, kubernetes: "1.34"}}
  - {at: 2m, upgrade-cluster: {cluster: prod, kubernetes: "1.34"}}
  - {at: 2m, upgrade-cluster: {cluster: staging, kubernetes: "1.34"}}
  - {at: 20m, alarm: {name: a, state: ALARM}}
expect:
  prod/web: {kubernetes: "1.33", notices: [Release Blocked]}

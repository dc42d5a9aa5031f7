about: An alarm fires during staging's soak, so production never gets the release.
run: 60m
groups:
  staging/web: {size: 1/1/3, zones: 1}
  prod/web: {size: 1/1/3, zones: 1}
parameters:
  /nodetend/_defaults/release: latest
  /nodetend/staging/web/alarms: staging-5xx
  /nodetend/prod/web/after: staging/web
  /nodetend/prod/web/soak: 20m
steps:
  - {at: 0s, alarm: {name: staging-5xx, state: OK}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 36m, alarm: {name: staging-5xx, state: ALARM}}
  - {at: 47m, alarm: {name: staging-5xx, state: OK}}
expect:
  staging/web: {release: 1.33.8-20260304, notices: [Update Started, Update Finished, Alarm After Update]}
  prod/web: {updates: 0, notices: [Release Blocked]}

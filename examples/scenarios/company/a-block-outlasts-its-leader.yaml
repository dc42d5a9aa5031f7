about: The group whose alarm fired is no longer enrolled. Its block still holds the followers of staging/*.
run: 3h
groups: {staging/web: {size: 1/1/3, zones: 1}, staging/api: {size: 1/1/3, zones: 1}, prod/web: {size: 1/1/3, zones: 1}}
parameters:
  /nodetend/staging/api/alarms: a
  /nodetend/staging/_defaults/concurrency: 2
  /nodetend/prod/web/after: "staging/*"
  /nodetend/_defaults/release: latest
  /nodetend/_defaults/enroll: "on"
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 30m, alarm: {name: a, state: ALARM}}
  - {at: 50m, put: {/nodetend/staging/api/enroll: "off"}}
expect:
  prod/web: {updates: 0, notices: [Release Blocked]}

about: >-
  A cluster is pinned to a release. The first group's alarm fires in mid-update, so it goes back despite the pin, and the second
  never starts. A pin that is written afterwards is a person's answer, and is taken.
run: 5h
groups: {prod/api: {size: 1/2/4}, prod/web: {size: 1/2/4}}
parameters:
  /nodetend/prod/_defaults/enroll: "on"
  /nodetend/prod/_defaults/on-alarm: rollback
  /nodetend/prod/api/alarms: api-5xx
  /nodetend/prod/web/window: Mon 09:10-18:00
steps:
  - {at: 1m, put: {/nodetend/prod/_defaults/release: 1.33.8-20260304}}
  - {when: {group: prod/api, phase: upgrade}, alarm: {name: api-5xx, state: ALARM}}
  - {at: 1h, alarm: {name: api-5xx, state: OK}}
  - {at: 4h, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
expect:
  prod/api: {size: 1/2/4, release: 1.33.8-20260115, updates: 2, notices: [Rolled Back], no-notices: [Drift Detected]}
  prod/web: {release: 1.33.8-20260304, updates: 1, starts-after: 4h, notices: [Release Blocked]}

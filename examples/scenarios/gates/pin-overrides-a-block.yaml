about: An operator who has looked into the alarm pins the blocked release, and the group takes it.
run: 3h
groups:
  staging/web: {size: 1/1/2}
  prod/web: {size: 1/1/2}
parameters: {/nodetend/_defaults/release: latest, /nodetend/staging/web/alarms: staging-5xx, /nodetend/prod/web/after: staging/web}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 50m, alarm: {name: staging-5xx, state: ALARM}}
  - {at: 55m, alarm: {name: staging-5xx, state: OK}}
  - {at: 2h, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
expect:
  prod/web: {release: 1.33.8-20260304, updates: 1, notices: [Release Blocked]}

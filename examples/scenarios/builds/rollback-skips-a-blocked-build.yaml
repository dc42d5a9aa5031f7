about: A rollback passes over a build that the group's own alarm has blocked.
run: 6h
groups:
  prod/web: {size: 1/2/4, zones: 1}
parameters:
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/alarms: a
  /nodetend/prod/web/on-alarm: halt
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 40m, alarm: {name: a, state: ALARM}}
  - {at: 50m, alarm: {name: a, state: OK}}
  - {at: 2h, publish: {release: 1.33.8-20260311}}
  - {at: 4h, put: {/nodetend/_defaults/rollback: '20260311'}}
expect: {prod/web: {release: 1.33.8-20260115}}

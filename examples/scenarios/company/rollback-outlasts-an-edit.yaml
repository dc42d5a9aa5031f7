about: on-alarm is changed while EKS is taking the group back. The end is still told.
run: 3h
groups: {prod/web: {size: 1/1/3, zones: 1}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/alarms: a, /nodetend/prod/web/on-alarm: rollback}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 31m, alarm: {name: a, state: ALARM}}
  - {at: 36m, put: {/nodetend/prod/web/on-alarm: halt}}
expect: {prod/web: {notices: [Rolled Back]}}

about: EKS no longer has the old release. The way back is given up, so that the group can take the fixed one.
run: 4h
groups: {prod/web: {size: 1/1/3, zones: 1}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/alarms: a, /nodetend/prod/web/on-alarm: rollback}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 30m, refuse-release: 1.33.8-20260115}
  - {at: 40m, alarm: {name: a, state: ALARM}}
  - {at: 50m, alarm: {name: a, state: OK}}
  - {at: 2h, publish: {release: 1.33.8-20260311}}
expect:
  prod/web: {release: 1.33.8-20260311, notice-text: {code: rollback-given-up, count: 1}}

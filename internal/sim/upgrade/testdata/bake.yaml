about: An alarm fires during the bake. The group goes back once, and stays there when the alarm clears.
run: 95m
groups:
  prod/web: {size: 1/1/3, zones: 1}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/alarms: web-5xx, /nodetend/prod/web/on-alarm: rollback}
steps:
  - {at: 0s, alarm: {name: web-5xx, state: OK}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 42m, alarm: {name: web-5xx, state: ALARM}}
  - {at: 62m, alarm: {name: web-5xx, state: OK}}
expect:
  prod/web:
    size: 1/1/3
    release: 1.33.8-20260115
    updates: 2
    notices: [Update Started, Update Finished, Alarm After Update, Update Started, Update Finished, Rolled Back]

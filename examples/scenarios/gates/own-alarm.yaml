about: A group whose own alarm is firing starts no update. One whose alarm has cleared does.
run: 90m
groups:
  prod/web: {size: 1/1/2}
  lab/web: {size: 1/1/2}
parameters: {/nodetend/_defaults/release: latest, /nodetend/prod/web/alarms: prod-5xx, /nodetend/lab/web/alarms: lab-5xx}
steps:
  - {at: 0s, alarm: {name: prod-5xx, state: ALARM}}
  - {at: 0s, alarm: {name: lab-5xx, state: ALARM}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 40m, alarm: {name: lab-5xx, state: OK}}
expect:
  prod/web: {updates: 0}
  lab/web: {release: 1.33.8-20260304}

about: An alarm stays on through two windows. Someone is told, once.
run: 2d
groups:
  prod/web: {size: 1/2/4, zones: 1}
parameters:
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/alarms: a
  /nodetend/prod/web/window: '02:00-06:00'
steps:
  - {at: 1m, alarm: {name: a, state: ALARM}}
  - {at: 1h, publish: {release: 1.33.8-20260304}}
expect: {prod/web: {notice-text: [{code: held-long, count: 1}]}}

about: One of two alarms has no data. The other fires hours after its bake, and rolls nothing back. The first still counts once it has data.
run: 8h
groups: {prod/web: {size: 1/2/4, zones: 1}}
parameters:
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/alarms: latency,errors
  /nodetend/prod/web/on-alarm: rollback
steps:
  - {at: 1s, alarm: {name: errors, state: INSUFFICIENT_DATA}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 4h, alarm: {name: latency, state: ALARM}}
  - {at: 4h10m, alarm: {name: latency, state: OK}}
  - {at: 6h, alarm: {name: errors, state: ALARM}}
expect:
  prod/web:
    release: 1.33.8-20260115
    notice-text: [{code: alarm-after-update, contains: errors, count: 1}, {code: rolled-back, contains: errors, count: 1}]

about: The first stage's alarm fires after the second has updated. The third never takes the release.
run: 6h
groups:
  dev/web: {size: 1/1/3, zones: 1}
  stg/web: {size: 1/1/3, zones: 1}
  prod/web: {size: 1/1/3, zones: 1}
parameters:
  /nodetend/dev/web/release: latest
  /nodetend/dev/web/alarms: dev-5xx
  /nodetend/stg/web/release: latest
  /nodetend/stg/web/after: dev/web
  /nodetend/stg/web/soak: 30m
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/after: stg/web
  /nodetend/prod/web/soak: 3h
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2h, alarm: {name: dev-5xx, state: ALARM}}
expect:
  stg/web:
    release: 1.33.8-20260304
  prod/web:
    updates: 0
    notice-text: {type: Release Blocked, contains: dev-5xx, count: 1}

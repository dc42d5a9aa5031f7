about: A bad AMI is stopped and rolled back in staging, and production, in another account, never takes it. Both take the next.
run: 8h
sites:
  test:
    groups: {staging/api: {size: 1/2/4}, staging/web: {size: 1/2/4}}
    parameters:
      /nodetend/staging/_defaults/enroll: "on"
      /nodetend/staging/_defaults/release: latest
      /nodetend/staging/_defaults/on-alarm: rollback
      /nodetend/staging/api/alarms: api-5xx
  live:
    groups: {prod/web: {size: 1/2/4}}
    parameters:
      /nodetend/prod/web/release: latest
      /nodetend/prod/web/after: "test:staging/*"
      /nodetend/prod/web/soak: 1h
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 25m, site: test, alarm: {name: api-5xx, state: ALARM}}
  - {at: 50m, site: test, alarm: {name: api-5xx, state: OK}}
  - {at: 4h, publish: {release: 1.33.8-20260311}}
expect:
  "test:staging/api": {release: 1.33.8-20260311, updates: 3, notices: [Alarm After Update, Rolled Back]}
  "test:staging/web": {release: 1.33.8-20260311, updates: 1, notices: [Release Blocked]}
  "live:prod/web":
    release: 1.33.8-20260311
    updates: 1
    notice-text: {code: blocked, contains: ["test:staging/api", 1.33.8-20260304 at test], count: 1}

about: A slip in a leader's enroll does not take it, or its block, out of staging/* for another site.
run: 3h
sites:
  test:
    groups: {staging/web: {size: 1/1/3, zones: 1}, staging/api: {size: 1/1/3, zones: 1}}
    parameters: {/nodetend/staging/api/alarms: a, /nodetend/staging/_defaults/concurrency: 2}
  live: {groups: {prod/web: {size: 1/1/3, zones: 1}}, parameters: {/nodetend/prod/web/after: "test:staging/*"}}
parameters: {/nodetend/_defaults/release: latest, /nodetend/_defaults/enroll: "on"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 30m, site: test, alarm: {name: a, state: ALARM}}
  - {at: 50m, site: test, put: {/nodetend/staging/api/enroll: "maybe"}}
expect:
  "live:prod/web": {updates: 0, notices: [Release Blocked]}

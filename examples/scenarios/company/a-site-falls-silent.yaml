about: >-
  Staging can't reach the hub, so its report ages and its follower waits, with one notice. Staging's own work goes on, and so does
  a rollback where the hub can't be read. A circle across the sites is named.
run: 3h
sites:
  test:
    groups: {staging/web: {size: 1/1/3}, lab/web: {size: 1/1/3}}
    parameters: {/nodetend/_defaults/release: latest, /nodetend/staging/web/enroll: "on", /nodetend/lab/web/after: "live:edge/web"}
  live:
    groups: {prod/web: {size: 1/1/3}, edge/web: {size: 1/1/3}}
    parameters:
      /nodetend/_defaults/release: latest
      /nodetend/prod/web/after: "test:staging/web"
      /nodetend/edge/web/after: "test:lab/web"
steps:
  - {at: 0s, site: test, hub: unreachable}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2h, site: live, hub: unreachable}
  - {at: 2h10m, site: live, put: {/nodetend/prod/web/release: 1.33.8-20260101}}
expect:
  "test:staging/web": {release: 1.33.8-20260304}
  "live:prod/web":
    release: 1.33.8-20260101
    updates: 1
    notice-text: {code: no-report, contains: "the last report of test:staging/web", count: 1}
  "live:edge/web": {updates: 0, notice-text: {type: Setting Rejected, contains: "edge/web after test:lab/web after edge/web", count: 1}}

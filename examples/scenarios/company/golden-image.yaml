about: >-
  A golden image goes from development through staging to production: three accounts in two Regions, with another id in each.
  The next build is bad. Staging rolls it back, and production never takes it.
run: 8h
stack: {AllowLaunchTemplates: "true"}
parameters:
  /nodetend/_defaults/enroll: "on"
  /nodetend/_defaults/release: latest
  /nodetend/_defaults/image-source: "self/golden-{kubernetes}-*"
sites:
  dev:
    images: [{id: ami-0de00000000000001, name: golden-1.33-v1}]
    groups: {dev/web: {size: 1/2/4, image: ami-0de00000000000001}}
  test:
    images: [{id: ami-05a00000000000001, name: golden-1.33-v1}]
    groups: {staging/web: {size: 1/2/4, image: ami-05a00000000000001}}
    parameters:
      /nodetend/staging/web/after: "dev:dev/web"
      /nodetend/staging/web/soak: 30m
      /nodetend/staging/web/alarms: web-5xx
      /nodetend/staging/web/on-alarm: rollback
  live:
    region: eu-west-1
    images: [{id: ami-0f000000000000001, name: golden-1.33-v1}]
    groups: {prod/web: {size: 1/2/4, image: ami-0f000000000000001}}
    parameters:
      /nodetend/prod/web/after: "test:staging/web"
      /nodetend/prod/web/soak: 1h
steps:
  - {at: 1m, site: dev, image: {id: ami-0de00000000000002, name: golden-1.33-v2}}
  - {at: 6m, site: test, image: {id: ami-05a00000000000002, name: golden-1.33-v2}}
  - {at: 9m, site: live, image: {id: ami-0f000000000000002, name: golden-1.33-v2}}
  - {at: 4h, site: dev, image: {id: ami-0de00000000000003, name: golden-1.33-v3}}
  - {at: 4h5m, site: test, image: {id: ami-05a00000000000003, name: golden-1.33-v3}}
  - {at: 4h8m, site: live, image: {id: ami-0f000000000000003, name: golden-1.33-v3}}
  - {at: 5h30m, site: test, alarm: {name: web-5xx, state: ALARM}}
  - {at: 5h50m, site: test, alarm: {name: web-5xx, state: OK}}
expect:
  "dev:dev/web": {image: ami-0de00000000000003, updates: 2}
  "test:staging/web": {image: ami-05a00000000000002, updates: 3, starts-after: 40m, notices: [Alarm After Update, Rolled Back]}
  "live:prod/web": {image: ami-0f000000000000002, updates: 1, starts-after: 2h, notices: [Release Blocked]}

about: >-
  Staging stays on a build for the soak that production asks of it from another account, even while the hub is down.
  The lab's follower is at a site that falls silent, so the lab goes on after two hours.
run: 4h
sites:
  test:
    groups: {staging/web: {size: 1/1/3, zones: 1}, lab/web: {size: 1/1/3, zones: 1}}
  live:
    groups: {prod/web: {size: 1/1/3, zones: 1}}
    parameters: {/nodetend/prod/_defaults/after: "test:staging/*", /nodetend/prod/_defaults/soak: 3h}
  edge:
    groups: {shop/web: {size: 1/1/3, zones: 1}}
    parameters: {/nodetend/shop/web/after: "test:lab/web", /nodetend/shop/web/soak: 7d}
parameters: {/nodetend/_defaults/enroll: "on", /nodetend/_defaults/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 50m, site: test, hub: unreachable}
  - {at: 50m, site: edge, hub: unreachable}
  - {at: 1h, publish: {release: 1.33.8-20260311}}
  - {at: 1h40m, site: test, hub: granted}
expect:
  "test:staging/web": {release: 1.33.8-20260311, updates: 2}
  "test:lab/web": {release: 1.33.8-20260311, updates: 2}
  "live:prod/web": {release: 1.33.8-20260304, updates: 1}

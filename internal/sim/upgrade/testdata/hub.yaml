about: Production follows staging in another account, through the hub, and takes the release after its soak.
run: 100m
sites:
  test:
    groups: {staging/web: {size: 1/1/3, zones: 1}}
    parameters: {/nodetend/staging/web/release: latest}
  live:
    groups: {prod/web: {size: 1/1/3, zones: 1}}
    parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/after: "test:staging/web", /nodetend/prod/web/soak: 15m}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  "test:staging/web": {size: 1/1/3, release: 1.33.8-20260304, updates: 1, notices: [Update Started, Update Finished]}
  "live:prod/web":
    size: 1/1/3
    release: 1.33.8-20260304
    updates: 1
    starts-after: 30m
    notices: [Update Started, Update Finished]

about: Neither site can reach the hub, and the follower says once that it waits.
run: 70m
sites:
  test:
    groups: {staging/web: {size: 1/1/3, zones: 1}}
    parameters: {/nodetend/staging/web/max: "3"}
  live:
    groups: {prod/web: {size: 1/1/3, zones: 1}}
    parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/after: "test:staging/web"}
steps:
  - {at: 1m, hub: unreachable}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  "live:prod/web": {updates: 0, notices: [Update Blocked]}

about: >-
  The standby has the release before the one in use. A restart first gives it the present one.
run: 110m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/bake: 30m
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
  - {at: 25m, put: {/nodetend/prod/web/restart: all}}
expect:
  prod/web:
    release: 1.33.8-20260304
    replacements: 2
    standby: {release: 1.33.8-20260304, updates: 2}

about: >-
  An entry raises min in mid-switch, and ends afterwards. Both go to the half that takes over.
run: 70m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 2, startup: 2m}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/min: 2
  /nodetend/prod/web/schedule: 09:16-09:55 min=8
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 2/8/12
    nodes: 8
    release: 1.33.8-20260304
    standby: {size: 0/0/12}
    no-notices: [Drift Detected]

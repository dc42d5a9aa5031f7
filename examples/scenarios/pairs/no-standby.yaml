about: >-
  With no standby the release is held, with one notice, and size edits go on.
run: 30m
groups:
  prod/web: {size: 2/6/12}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
  - {at: 10m, put: {/nodetend/prod/web/desired: 7}}
expect:
  prod/web:
    size: 2/7/12
    release: 1.33.8-20260115
    updates: 0
    notice-text: [{code: no-standby, count: 1}]

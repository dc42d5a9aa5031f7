about: >-
  A window closes in mid-switch. The rest of the nodes wait for the next.
run: 110m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 2, startup: 2m}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/window: 09:20-09:28; 10:20-11:00
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 2/6/12
    nodes: 6
    release: 1.33.8-20260304
    outcomes: [Successful]
    starts-after: 20m
    lowest-ready: {api: 10}
    notice-text: [{code: batch-held, count: 1}]

about: >-
  A pause stops a switch between batches. A raise still goes to the new half, and the switch goes on when the pause ends.
run: 80m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 2, startup: 2m}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
  - {at: 16m, put: {/nodetend/prod/web/paused: updates}}
  - {at: 25m, put: {/nodetend/prod/web/desired: 8}}
  - {at: 50m, put: {/nodetend/prod/web/paused: 'off'}}
expect:
  prod/web:
    size: 2/8/12
    nodes: 8
    release: 1.33.8-20260304
    outcomes: [Successful]
    lowest-ready: {api: 10}
    notice-text: [{code: batch-held, count: 1}]
    standby: {nodes: 0}

about: >-
  A pause stops a switch with pace=fast too, while most pods are still on old nodes.
run: 30m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 2, startup: 2m}
parameters:
  /nodetend/prod/web/strategy: 'pair'
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/pace: 'fast'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: '1.33.8-20260304'}}
  - {at: 10m, put: {/nodetend/prod/web/paused: 'on'}}
expect:
  prod/web:
    notice-text: [{code: batch-held}]
    no-notices: [Update Finished]

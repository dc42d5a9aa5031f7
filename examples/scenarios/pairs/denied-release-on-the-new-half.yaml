about: >-
  In mid-switch someone gives the new half a denied release. The pods go back, and the switch is not called finished.
run: 48m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 2, startup: 2m}
parameters:
  /nodetend/prod/web/strategy: 'pair'
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/deny: '1.33.8-20260311'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: '1.33.8-20260304'}}
  - {at: 9m, publish: {release: 1.33.8-20260311}}
  - {at: 13m, update: {group: prod/web}}
expect:
  prod/web:
    notices: [Update Failed]
    notice-text: [{code: update-finished, count: 0}]

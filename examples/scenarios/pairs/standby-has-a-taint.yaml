about: >-
  The standby has a taint that the pods do not tolerate, so no node is started.
run: 40m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {taints: [{key: gpu, effect: NO_SCHEDULE}]}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
expect:
  prod/web:
    release: 1.33.8-20260115
    replacements: 0
    highest: 6
    notice-text: [{code: drain, count: 1}]

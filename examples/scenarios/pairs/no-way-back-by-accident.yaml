about: >-
  After a move to Graviton the standby is still x86. A release must not take the group back there.
run: 60m
groups:
  prod/web: {size: 2/6/12, standby: {ami-type: AL2023_ARM_64_STANDARD, instance-type: m7g.large}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/release: latest
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 20m, publish: {release: 1.33.8-20260304, ami-type: AL2023_ARM_64_STANDARD}}
expect:
  prod/web:
    instance-type: m7g.large
    release: 1.33.8-20260115
    replacements: 1
    notice-text: [{code: standby-differs, count: 1}]

about: >-
  A second release comes during the bake of the first. The standby keeps the old release until that is over.
run: 60m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/release: latest
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 35m, publish: {release: 1.33.8-20260311}}
expect:
  prod/web:
    release: 1.33.8-20260304
    replacements: 1
    standby: {release: 1.33.8-20260115}

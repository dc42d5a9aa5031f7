about: >-
  Only the window holds the release, so the empty standby takes it at once. No pod moves.
run: 40m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/window: Sat 02:00-06:00
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    release: 1.33.8-20260115
    replacements: 0
    standby: {release: 1.33.8-20260304, nodes: 0}
    writes: at least 1

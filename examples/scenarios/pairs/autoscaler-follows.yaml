about: >-
  The autoscaler never finds the standby. What it adds before, during and after a switch is kept.
run: 45m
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
  - {at: 3m, autoscaler: {group: prod/web, add: 1}}
  - {at: 16m, autoscaler: {group: prod/web, add: 1}}
  - {at: 40m, autoscaler: {group: prod/web, add: 1}}
expect:
  prod/web:
    size: 2/9/12
    nodes: 9
    release: 1.33.8-20260304
    standby: {nodes: 0, discovered: false}

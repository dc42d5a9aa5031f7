about: >-
  The parameters are deleted. The standby gets its tags back, and both halves are ordinary groups.
run: 15m
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 5m, delete: [/nodetend/prod/web/strategy, /nodetend/prod/web/drain]}
expect:
  prod/web:
    size: 2/6/12
    standby: {discovered: true}
    writes: at least 2

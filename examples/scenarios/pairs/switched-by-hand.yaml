about: >-
  Someone moves the group to the standby by hand, during a pause. nodetend follows, and removes none of its nodes.
run: 40m
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 1m, put: {/nodetend/prod/web/paused: 'on'}}
  - {at: 2m, standby: true, resize: {group: prod/web, desired: 6}}
  - {at: 8m, resize: {group: prod/web, min: 0, desired: 0}}
  - {at: 20m, put: {/nodetend/prod/web/paused: 'off'}}
expect:
  prod/web:
    size: 0/6/12
    nodes: 6
    replacements: 0
    ready: {api: 12}
    standby: {real-name: web, nodes: 0, discovered: false}

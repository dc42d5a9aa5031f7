about: >-
  A pause has kept the standby from being tagged, and someone gives it a min. The half that has been the group keeps its nodes.
run: 20m
groups:
  prod/web: {size: 0/3/6, zones: 1, standby: {}}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/paused: 'on'
steps:
  - {at: 1m, standby: true, resize: {group: prod/web, min: 1, desired: 1}}
  - {at: 5m, put: {/nodetend/prod/web/paused: 'off'}}
  - {at: 10m, put: {/nodetend/prod/web/max: 8}}
expect:
  prod/web: {size: 0/3/8, nodes: 4, replaced: 0, standby: {size: 1/1/6}}

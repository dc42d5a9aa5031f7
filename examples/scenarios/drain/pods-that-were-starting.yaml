about: >-
  Three of five pods with no budget are still starting as a switch counts them. Once they are Ready, they still move one at a time,
  also in a cluster so large that the drain lists only their namespace.
run: 20m
eks: {launch: 30s, terminate: 20s}
groups:
  prod/web: {size: 1/5/6, zones: 1, max-unavailable: 1, standby: {}}
  prod/other: {size: 12/12/12, taints: [{key: other, effect: NO_SCHEDULE}]}
workloads:
  api: {group: prod/web, replicas: 5, startup: 100s}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 1m, autoscaler: {group: prod/web, add: -3}}
  - {at: 1m5s, put: {/nodetend/prod/web/restart: all}}
expect:
  prod/web: {replaced: 5, ready: {api: 5}, lowest-ready: {api: 2}}

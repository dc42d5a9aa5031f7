about: A named node is the last in its zone, and its successor first lands in another. The node that is not named stays.
run: 30m
groups: {prod/web: {size: 1/3/3}}
workloads: {api: {group: prod/web, replicas: 6, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
steps:
  - {at: 1m, restart: {group: prod/web, nodes: 2}}
expect:
  prod/web: {size: 1/3/3, replaced: 2, outcomes: [Successful], zones: [1, 1, 1], lowest-ready: {api: 5}}

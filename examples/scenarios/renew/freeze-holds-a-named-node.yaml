about: A freeze holds even a named node.
run: 90m
groups: {prod/web: {size: 1/4/6, zones: 1}}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
  /nodetend/_defaults/freeze: 08:00-10:00
steps:
  - {at: 1m, restart: {group: prod/web, nodes: 1}}
expect:
  prod/web: {size: 1/4/6, replaced: 1, starts-after: 1h}

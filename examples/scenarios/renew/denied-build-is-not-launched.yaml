about: The group runs a release that has been denied since. A restart launches no more of it.
run: 30m
groups: {prod/web: {size: 1/4/6, zones: 1}}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
  /nodetend/_defaults/deny: "20260115"
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
expect:
  prod/web: {replaced: 0, writes: 0, notice-text: [{code: launch-unwanted, contains: [which is denied], count: 1}]}

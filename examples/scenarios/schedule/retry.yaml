about: A budget blocks an entry's cut. A retry makes it after all, and the entry's end brings the nodes and the bound back.
run: 70m
groups:
  dev/web: {size: 1/3/6, zones: 1}
  dev/api: {size: 1/3/6, zones: 1}
workloads:
  web: {group: dev/web, replicas: 3, budget: 0}
  api: {group: dev/api, replicas: 3, budget: 0}
parameters:
  /nodetend/dev/_defaults/drain: "on"
  /nodetend/dev/_defaults/drain-timeout: 2m
  /nodetend/dev/web/schedule: "09:10-09:50 desired=1"
  /nodetend/dev/api/schedule: "09:10-09:50 max=1"
steps:
  - {at: 20m, budget: {workload: web, max-unavailable: 1}}
  - {at: 20m, budget: {workload: api, max-unavailable: 1}}
  - {at: 25m, put: {/nodetend/dev/web/retry: now, /nodetend/dev/api/retry: now}}
expect:
  dev/web: {size: 1/3/6, lowest: 1, notice-text: {type: Drain Blocked, contains: retry dev/web, count: 1}}
  dev/api: {size: 1/3/6, lowest: 1, notices: [Drain Blocked]}

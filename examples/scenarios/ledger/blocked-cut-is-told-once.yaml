about: A budget blocks the night's cut for hours. It is tried again and again, with one notice, and made once the budget allows.
start: 2026-03-02T18:50:00Z
run: 6h
groups: {dev/web: {size: 1/3/6, zones: 1}, dev/system: {size: 1/1/2}}
workloads: {db: {group: dev/web, replicas: 3, budget: 0}}
parameters:
  /nodetend/dev/web/drain: on
  /nodetend/dev/web/drain-timeout: 2m
  /nodetend/dev/web/schedule: Mon-Fri 19:00-07:00 min=0 desired=0 max=1
steps: [{at: 3h, budget: {workload: db, max-unavailable: 1}}]
expect:
  dev/web: {size: 0/0/1, ready: {db: 3}, no-notices: [Drift Detected], notice-text: [{type: Drain Blocked, count: 1}]}

about: A cluster's two groups go to zero at once. Each first counts on the other's room, and neither waits for pods that have none.
start: 2026-03-02T18:00:00Z
run: 2h
groups: {dev/main: {size: 1/3/6}, dev/extra: {size: 1/2/6}}
workloads:
  coredns: {group: dev/main, replicas: 2, budget: 1}
  app: {group: dev/extra, replicas: 9}
parameters:
  /nodetend/dev/_defaults/enroll: on
  /nodetend/dev/_defaults/drain: on
  /nodetend/dev/_defaults/schedule: Mon-Fri 19:00-07:00 min=0 desired=0
expect:
  dev/main: {nodes: 0, no-notices: [Drain Blocked]}
  dev/extra: {nodes: 0, no-notices: [Drain Blocked]}

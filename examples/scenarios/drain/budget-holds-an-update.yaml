about: A budget that allows no eviction holds an update until it is relaxed, and the surplus is then drained.
run: 3h
groups:
  prod/web: {size: 1/3/6}
workloads:
  db: {group: prod/web, replicas: 9, budget: 0}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 1h, budget: {workload: db, max-unavailable: 1}}
expect:
  prod/web:
    size: 1/3/6
    release: 1.33.8-20260304
    updates: 1
    lowest-ready: {db: 8}
    notices: [Surplus Removed]
    no-notices: [Update Failed]

about: The surplus is drained before it goes.
run: 50m
workloads:
  api: {group: prod/web, replicas: 6, budget: 2}
# EKS must not have removed the surplus by the time that a sweep takes over.
eks: {scale-down-step: 4m}
groups:
  prod/web: {size: 1/2/4, zones: 2, max-unavailable: 2}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/drain: "on"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 1/2/4
    release: 1.33.8-20260304
    updates: 1
    lowest: 2
    lowest-ready: {api: 4}
    notices: [Update Started, Update Finished, Surplus Removed]

about: EKS keeps lowering the sizes after the shrink, and nodetend repairs them.
run: 45m
eks: {outside-shrink: undershoots}
groups:
  prod/web: {size: 1/2/4, zones: 2, max-unavailable: 2}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 1/2/4
    release: 1.33.8-20260304
    updates: 1
    lowest: 2
    notices: [Update Started, Update Finished, Surplus Removed, Capacity Repaired]

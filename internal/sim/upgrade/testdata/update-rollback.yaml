about: A pin to an older release rolls the group back.
run: 50m
# EKS must not have removed the surplus by the time that a sweep takes over.
eks: {scale-down-step: 4m}
groups:
  prod/web: {size: 1/2/4, zones: 2, max-unavailable: 2}
steps:
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260101}}
expect:
  prod/web:
    size: 1/2/4
    release: 1.33.8-20260101
    updates: 1
    lowest: 2
    notices: [Update Started, Update Finished, Surplus Removed]

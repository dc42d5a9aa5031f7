about: EKS did not put up with one group's shrink, so the next group's surplus is left to it.
run: 2h
eks: {outside-shrink: relaunches}
groups:
  lab/web: {size: 2/2/4}
  prod/web: {size: 2/2/4}
parameters: {/nodetend/lab/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 1h, put: {/nodetend/prod/web/release: latest}}
expect:
  lab/web: {size: 2/2/4, notices: [Capacity Repaired]}
  prod/web: {size: 2/2/4, writes: 1, notice-text: [{code: shrink-skipped, contains: [lab/web, unblock --shrink]}]}

about: A degraded group is tried, not waited for.
run: 10m
groups:
  prod/web: {size: 2/2/4, status: DEGRADED}
steps:
  - {at: 1m, put: {/nodetend/prod/web/max: 8}}
expect:
  prod/web: {size: 2/2/8, writes: 1, no-notices: [Edit Waiting]}

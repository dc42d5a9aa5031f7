about: A period starts and ends between sweeps, by its timers. An edit waits for its end, which brings back the other sizes.
run: 22m
groups:
  prod/web: {size: 2/3/6, zones: 1}
steps:
  - {at: 30s, put: {/nodetend/prod/web/schedule: "09:03-09:17 min=0 desired=0 max=1"}}
  - {at: 8m, put: {/nodetend/prod/web/max: "8"}}
expect:
  prod/web: {size: 2/3/8, nodes: 3, writes: 2, lowest: 0, notices: [Scaled, Edit Waiting]}

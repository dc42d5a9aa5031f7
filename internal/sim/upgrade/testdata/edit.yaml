about: Three size edits go in one call.
run: 20m
groups:
  prod/web: {size: 1/2/4}
steps:
  - {at: 1m, put: {/nodetend/prod/web/min: "3", /nodetend/prod/web/desired: "5", /nodetend/prod/web/max: "8"}}
expect:
  prod/web: {size: 3/5/8, nodes: 5, writes: 1, notices: [Scaled]}

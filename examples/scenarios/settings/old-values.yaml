about: Installing the stack over month-old parameters shrinks nothing, even with drift set to revert.
run: 20m
groups:
  prod/web: {size: 5/12/20}
parameters: {/nodetend/prod/web/min: 1, /nodetend/prod/web/desired: "=2", /nodetend/prod/web/max: 3, /nodetend/prod/web/drift: revert}
expect:
  prod/web: {size: 5/12/20, writes: 0, notices: [Drift Detected], no-notices: [Scaled]}

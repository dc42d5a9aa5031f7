about: Deleting a size changes nothing, and writing the same number back is no cut.
run: 20m
groups:
  prod/web: {size: 2/12/20}
parameters: {/nodetend/prod/web/desired: 3}
steps:
  - {at: 1m, delete: /nodetend/prod/web/desired}
  - {at: 12m, put: {/nodetend/prod/web/desired: 3}}
expect:
  prod/web: {size: 2/12/20, writes: 0, notices: [Edit Skipped]}

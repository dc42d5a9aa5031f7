about: For twelve minutes a policy denies Plan a read (see denyPlan), so each execution fails. The edit is made after that.
run: 22m
groups:
  prod/web: {size: 1/2/4, zones: 1}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: "3"}}
expect:
  prod/web: {size: 1/3/4, writes: 1, notices: [Step Failed, Scaled]}

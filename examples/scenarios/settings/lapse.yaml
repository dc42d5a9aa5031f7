about: After a long pause the bounds are applied, but the desired that waited with them has lapsed.
run: 45m
groups:
  prod/web: {size: 2/6/10}
parameters: {/nodetend/prod/web/paused: "on"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: 3, /nodetend/prod/web/max: 20}}
  - {at: 40m, delete: /nodetend/prod/web/paused}
expect:
  prod/web: {size: 2/6/20, writes: 1, notice-text: [{code: edit-lapsed, contains: desired 3}]}

about: An edit waits for a pause to end.
run: 25m
groups:
  prod/web: {size: 1/2/4}
parameters: {/nodetend/prod/web/paused: "on"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: "3"}}
  - {at: 5m, delete: /nodetend/prod/web/paused}
expect:
  prod/web: {size: 1/3/4, nodes: 3, writes: 1, notices: [Scaled]}

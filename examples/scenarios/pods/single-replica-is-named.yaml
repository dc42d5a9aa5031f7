about: A cut spares the single replica while it can. When that must move, the notice names it.
run: 1h
groups:
  prod/web: {size: 0/3/6, zones: 1}
  prod/other: {size: 1/1/2}
workloads:
  db: {group: prod/web}
  api: {group: prod/web, replicas: 8}
parameters: {/nodetend/prod/web/drain: on}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: =1}}
  - {at: 30m, put: {/nodetend/prod/web/desired: =0}}
expect:
  prod/web: {nodes: 0, ready: {db: 1, api: 8}, notice-text: [{code: scaled, count: 2}, {code: scaled, contains: default/db, count: 1}]}

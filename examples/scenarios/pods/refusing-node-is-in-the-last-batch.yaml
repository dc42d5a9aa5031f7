about: A budget keeps one of the three chosen nodes. It is tried last, so the other two go although batches are of one node.
run: 40m
groups:
  prod/web: {size: 0/6/12}
workloads: {db: {group: prod/web, replicas: 4, budget: 0}, web: {group: prod/web, replicas: 6}}
parameters: {/nodetend/prod/_defaults/drain: on, /nodetend/prod/web/max-unavailable: 1}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: =3}}
expect:
  prod/web: {nodes: 4, lowest-ready: {db: 4}}

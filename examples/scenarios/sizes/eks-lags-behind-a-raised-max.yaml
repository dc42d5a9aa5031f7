about: EKS checks a min against its own copy of max, which has yet to show a raise on the ASG. The edit is not lost.
run: 30m
eks: {config-lag: 5m}
groups: {prod/web: {size: 0/4/4}}
workloads: {shop: {group: prod/web, replicas: 4}}
parameters: {/nodetend/prod/web/drain: on}
steps:
  - {at: 0s, access: {cluster: prod, state: forbidden}}
  - {at: 1m, put: {/nodetend/prod/web/desired: =4, /nodetend/prod/web/min: 5, /nodetend/prod/web/max: 7}}
  # This comes just before the first desired lapses.
  - {at: 16m, put: {/nodetend/prod/web/desired: =3}}
expect: {prod/web: {size: 5/5/7, no-notices: [Setting Rejected]}}

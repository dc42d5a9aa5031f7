about: Two groups of one cluster are cut together. Neither counts on the other's leaving nodes, so every pod still runs.
run: 30m
groups: {prod/web: {size: 0/4/8}, prod/api: {size: 0/4/8}}
workloads:
  a: {group: prod/web, replicas: 4, cpu: 800m}
  b: {group: prod/api, replicas: 4, cpu: 800m}
parameters: {/nodetend/prod/_defaults/drain: 'on'}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: =1, /nodetend/prod/api/desired: =1}}
expect:
  prod/web:
    ready: {a: 4}
    cordoned: 0
    any-of: [{nodes: 1, notices: [Scaled]}, {notices: [Drain Blocked]}]
  prod/api:
    ready: {b: 4}
    cordoned: 0
    any-of: [{nodes: 1, notices: [Scaled]}, {notices: [Drain Blocked]}]

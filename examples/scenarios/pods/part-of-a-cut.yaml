about: Three nodes should go, and the pods have room for two of them to. Once another group has been raised, a retry removes the third.
run: 1h
groups:
  prod/web: {size: 1/6/10, zones: 1}
  prod/batch: {size: 0/0/4}
workloads:
  api: {group: prod/web, replicas: 4, cpu: 1500m}
parameters: {/nodetend/prod/_defaults/drain: on, /nodetend/prod/web/desired: 6}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: 3}}
  - {at: 15m, put: {/nodetend/prod/batch/desired: 1}}
  - {at: 30m, put: {/nodetend/prod/web/retry: now}}
expect:
  prod/web:
    size: 1/3/10
    cordoned: 0
    lowest-ready: {api: 3}
    notice-text: [{code: scaled, contains: 1/6/10 to 1/4/10}, {code: cut-partly-made, contains: default/api, count: 1}]

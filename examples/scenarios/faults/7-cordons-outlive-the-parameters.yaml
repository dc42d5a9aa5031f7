about: The cluster can't be reached in mid-drain, and the group's parameters are deleted. The cordons are lifted once access is back.
run: 1h
groups: {prod/web: {size: 2/6/12}}
workloads: {api: {group: prod/web, replicas: 12, budget: 1}}
parameters: {/nodetend/prod/web/drain: 'on'}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: =3}}
  - {at: 150s, access: {cluster: prod, state: unreachable}}
  - {at: 4m, delete: [/nodetend/prod/web/desired, /nodetend/prod/web/drain]}
  - {at: 10m, access: {cluster: prod, state: granted}}
expect:
  prod/web:
    size: 2/6/12
    nodes: 6
    cordoned: 0
    protected: 0
    ready: {api: 12}
    lowest-ready: {api: 11}
    writes: at least 1

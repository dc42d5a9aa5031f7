about: A cluster's only group goes to zero with drain on. Its pods may go unscheduled.
run: 2h
groups: {dev/web: {size: 1/3/6}}
workloads: {app: {group: dev/web, replicas: 4}}
parameters: {/nodetend/dev/web/drain: 'on'}
steps:
  - {at: 10m, put: {/nodetend/dev/web/min: '0', /nodetend/dev/web/desired: =0}}
expect:
  dev/web:
    size: 0/0/6
    nodes: 0
    notices: [Scaled]
    no-notices: [Drain Blocked]

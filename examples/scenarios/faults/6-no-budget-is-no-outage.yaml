about: A replacement with max-unavailable 1 moves a workload that has no budget one node at a time.
run: 1h
stack: {AllowReplace: 'true'}
groups: {prod/web: {size: 1/9/20}}
workloads: {app: {group: prod/web, replicas: 18}}
parameters:
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/strategy: replace
  /nodetend/prod/web/max-unavailable: '1'
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
expect:
  prod/web:
    size: 1/9/20
    instance-type: m6i.large
    outcomes: [Successful]
    ready: {app: 18}
    lowest-ready: {app: 16}

about: Four pods move one at a time, five minutes each. The drain outlasts drain-timeout and is not undone.
run: 8h
stack: {AllowReplace: 'true'}
groups: {prod/web: {size: 2/4/6}}
workloads: {ingress: {group: prod/web, replicas: 4, budget: 1, grace: 5m, startup: 5m}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
expect:
  prod/web:
    size: 2/4/6
    instance-type: m6i.large
    outcomes: [Successful]
    ready: {ingress: 4}
    lowest-ready: {ingress: 3}
    no-notices: [Drain Blocked, Update Failed]

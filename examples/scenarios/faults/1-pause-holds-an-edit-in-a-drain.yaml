about: The fleet is paused during a drain to 10, and desired is then set to 3. The second edit is held.
run: 1h
groups: {prod/web: {size: 1/12/20}}
workloads: {app: {group: prod/web, replicas: 24, budget: 1}}
parameters: {/nodetend/prod/web/drain: 'on'}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: '10'}}
  - {at: 90s, put: {/nodetend/_defaults/paused: 'on'}}
  - {at: 2m, put: {/nodetend/prod/web/desired: '3'}}
expect:
  prod/web:
    lowest: 10
    nodes: 10 to 12
    ready: {app: 24}
    lowest-ready: {app: 23}
    cordoned: 0
    protected: 0
    notices: [Edit Waiting]

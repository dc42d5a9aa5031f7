about: A scale-in arrives while the autoscaler's new nodes are starting. It waits for them, then drains.
eks: {launch: 3m}
groups:
  prod/web: {size: 1/6/20}
workloads:
  api: {group: prod/web, replicas: 6, budget: 2}
parameters: {/nodetend/prod/web/drain: on}
steps:
  - {at: 1m, autoscaler: {group: prod/web, add: 3}}
  - {at: 70s, put: {/nodetend/prod/web/desired: =4}}
expect:
  prod/web: {size: 1/4/20, lowest: 4, notices: [Scaled], no-notices: [Drain Blocked]}

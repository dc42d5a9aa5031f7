about: An update fails with its surge in place, and the nodes that it left hold the next try.
run: 130m
groups:
  prod/web: {size: 1/2/4, zones: 1}
workloads:
  api: {group: prod/web, replicas: 4, budget: 1}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 1m, fail-updates: {group: prod/web, code: PodEvictionFailure}}
expect:
  prod/web: {updates: 1, lowest: 2, notices: [Update Started, Update Failed, Update Blocked]}

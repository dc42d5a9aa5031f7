about: A raise is served before EKS surges, and the autoscaler adds a node just after it. The shrink leaves that node.
run: 40m
eks: {profile: observed}
groups: {prod/web: {size: 0/3/7, zones: 2, release: 1.33.8-20260111, max-unavailable: 100%}}
workloads: {app: {group: prod/web, replicas: 3, budget: 2}}
parameters:
  /nodetend/prod/web/drain: on
steps:
  - {at: 1m26s, put: {/nodetend/prod/web/release: 1.33.8-20260112}}
  - {at: 1m35s, put: {/nodetend/prod/web/min: "4"}}
  - {at: 2m15s, autoscaler: {group: prod/web, add: 1}}
expect:
  prod/web: {size: 4/5/7}

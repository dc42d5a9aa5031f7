about: Two nodes are NotReady, and the window is closed. The one that is named is replaced at once, and no other.
run: 40m
groups: {prod/web: {size: 1/6/6}}
workloads: {api: {group: prod/web, replicas: 12, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
  /nodetend/prod/web/window: 02:00-05:00
steps:
  - {at: 1m, stop-kubelet: {group: prod/web, nodes: 2}}
  - {at: 2m, restart: {group: prod/web, nodes: 1}}
expect:
  prod/web: {size: 1/6/6, replaced: 1, outcomes: [Successful], zones: [2, 2, 2], ready: {api: 12}, protected: 0, cordoned: 0}

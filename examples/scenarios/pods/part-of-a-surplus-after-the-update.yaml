about: Nine of an update's twelve nodes must stay. The other three are drained and removed, and no node goes undrained.
run: 3h
groups:
  prod/web: {size: 1/6/8, max-unavailable: 3}
workloads:
  api: {group: prod/web, replicas: 12, budget: 2}
parameters:
  /nodetend/prod/web/drain: on
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/shrink: after-update
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: scale-down}, disable-scale-down: {group: prod/web, nodes: 9}}
expect:
  prod/web: {nodes: 9, cordoned: 0, protected: 0, lowest-ready: {api: 10}, notice-text: [{code: surplus-partly-stays, count: 1}]}

about: Someone turns drain on while the surplus is leaving in batches. The rest of it is drained.
run: 80m
groups: {prod/web: {size: 2/6/20}}
workloads: {app: {group: prod/web, replicas: 24, budget: 1}}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 51m10s, put: {/nodetend/prod/web/drain: "on"}}
expect:
  prod/web:
    size: 2/6/20
    nodes: 6
    lowest-ready: {app: 23}
    notice-text: [{code: surplus-paced}, {code: surplus-removed, contains: drained first}]

about: With drain on, no surplus node goes undrained, even in an update that nodetend does not shrink.
run: 75m
groups: {prod/api: {size: 1/3/5}, prod/web: {size: 1/3/5}}
workloads:
  api: {group: prod/api, replicas: 12, budget: 1, node-selector: {eks.amazonaws.com/nodegroup: api}}
  web: {group: prod/web, replicas: 12, budget: 1, node-selector: {eks.amazonaws.com/nodegroup: web}}
parameters:
  /nodetend/prod/_defaults/drain: "on"
  /nodetend/prod/_defaults/concurrency: 2
  /nodetend/prod/api/release: latest
  /nodetend/prod/api/shrink: after-update
  /nodetend/prod/web/enroll: "on"
steps:
  - {at: 14m, publish: {release: 1.33.8-20260304}}
  - {at: 20m, update: {group: prod/web}}
expect:
  prod/api: {size: 1/3/5, nodes: 3, lowest-ready: {api: 11}}
  prod/web: {size: 1/3/5, nodes: 3, lowest-ready: {web: 11}}

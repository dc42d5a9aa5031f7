about: The vCPU quota has room for the extra nodes of one group and a half. So the second and the third take turns, and no launch fails.
run: 22m
eks: {profile: observed}
account: {vcpus: 54}
groups:
  prod/api: {size: 1/6/12, labels: {pool: api}}
  prod/batch: {size: 1/6/12, labels: {pool: batch}}
  prod/web: {size: 1/6/12, labels: {pool: web}}
workloads:
  api: {group: prod/api, replicas: 12, budget: 4, node-selector: {pool: api}}
  batch: {group: prod/batch, replicas: 12, budget: 4, node-selector: {pool: batch}}
  web: {group: prod/web, replicas: 12, budget: 4, node-selector: {pool: web}}
parameters:
  /nodetend/prod/_defaults/enroll: on
  /nodetend/prod/_defaults/release: latest
  /nodetend/prod/_defaults/pace: fast
  /nodetend/prod/_defaults/drain: on
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
expect:
  prod/api: {outcomes: [Successful]}
  prod/batch: {outcomes: [Successful], highest: 12}
  prod/web: {outcomes: [Successful], highest: 12, starts-after: 8m}

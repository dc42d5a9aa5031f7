about: One group takes the release first. The other two start when its pods are Ready, while EKS is still ending its update.
run: 6m
eks: {profile: observed}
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
  prod/api: {outcomes: [InProgress], lowest-ready: {api: 8}}
  prod/batch: {outcomes: [InProgress], starts-after: 4m30s}
  prod/web: {outcomes: [InProgress], starts-after: 4m30s}

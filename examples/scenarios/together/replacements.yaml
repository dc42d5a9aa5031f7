about: The others start their replacements while EKS is still deleting the first old group.
run: 7m
eks: {profile: observed}
groups:
  prod/api: {size: 1/6/12, labels: {pool: api}}
  prod/batch: {size: 1/6/12, labels: {pool: batch}}
  prod/web: {size: 1/6/12, labels: {pool: web}}
workloads:
  api: {group: prod/api, replicas: 12, budget: 4, node-selector: {pool: api}}
  batch: {group: prod/batch, replicas: 12, budget: 4, node-selector: {pool: batch}}
  web: {group: prod/web, replicas: 12, budget: 4, node-selector: {pool: web}}
stack: {AllowReplace: "true"}
parameters:
  /nodetend/prod/api/strategy: replace
  /nodetend/prod/batch/strategy: replace
  /nodetend/prod/web/strategy: replace
  /nodetend/prod/_defaults/enroll: on
  /nodetend/prod/_defaults/release: latest
  /nodetend/prod/_defaults/pace: fast
  /nodetend/prod/_defaults/drain: on
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
expect:
  prod/api: {outcomes: [InProgress], lowest-ready: {api: 8}}
  prod/batch: {replacements: 1, starts-after: 4m20s}
  prod/web: {replacements: 1, starts-after: 4m20s}

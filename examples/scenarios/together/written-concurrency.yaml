about: A concurrency that someone has written is a plain limit. No group goes first, and an update counts until it has finished.
run: 13m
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
  /nodetend/prod/_defaults/concurrency: 2
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
expect:
  prod/api: {outcomes: [Successful]}
  prod/batch: {outcomes: [Successful]}
  prod/web: {outcomes: [InProgress], starts-after: 10m}

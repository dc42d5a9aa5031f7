about: The updates of empty standbys hold nobody back. One pair switches first, and then the other two together.
run: 16m
eks: {profile: observed}
groups:
  prod/api: {size: 1/6/12, standby: {}, labels: {pool: api}}
  prod/batch: {size: 1/6/12, standby: {}, labels: {pool: batch}}
  prod/web: {size: 1/6/12, standby: {}, labels: {pool: web}}
workloads:
  api: {group: prod/api, replicas: 12, budget: 4, node-selector: {pool: api}}
  batch: {group: prod/batch, replicas: 12, budget: 4, node-selector: {pool: batch}}
  web: {group: prod/web, replicas: 12, budget: 4, node-selector: {pool: web}}
parameters:
  /nodetend/prod/_defaults/strategy: pair
  /nodetend/prod/_defaults/enroll: on
  /nodetend/prod/_defaults/release: latest
  /nodetend/prod/_defaults/pace: fast
  /nodetend/prod/_defaults/drain: on
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
expect:
  prod/api: {outcomes: [Successful], lowest-ready: {api: 8}}
  prod/batch: {outcomes: [Successful], starts-after: 10m, lowest-ready: {batch: 8}}
  prod/web: {outcomes: [Successful], starts-after: 10m, lowest-ready: {web: 8}}

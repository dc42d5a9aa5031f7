about: A surplus that is still to be drained moves pods again, so a group that shares them waits for that too.
run: 13m
eks: {profile: documented}
groups:
  prod/api: {size: 1/6/12, labels: {pool: api}}
  prod/batch: {size: 1/6/12, labels: {pool: batch}}
  prod/web: {size: 1/6/12, labels: {pool: web}}
workloads:
  api: {group: prod/api, replicas: 24, budget: 8}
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
  prod/api: {notices: [Surplus Removed], lowest-ready: {api: 16}}
  prod/batch: {updates: 1, starts-after: 11m}
  prod/web: {updates: 0}

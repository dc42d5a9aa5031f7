about: Nothing is known of someone else's update, so no group starts beside it.
run: 12m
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
  - {at: 1s, update: {group: prod/web}}
expect:
  prod/api: {updates: 0}
  prod/batch: {updates: 0}
  prod/web: {updates: 1}

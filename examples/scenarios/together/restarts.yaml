about: Three groups are restarted. One shows that new nodes can join, and then the others go together.
run: 9m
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
  - {at: 2m, put: {/nodetend/prod/api/restart: all}}
  - {at: 1m, put: {/nodetend/prod/batch/restart: all}}
  - {at: 2m, put: {/nodetend/prod/web/restart: all}}
expect:
  prod/batch: {outcomes: [Successful], lowest-ready: {batch: 8}}
  prod/api: {outcomes: [Successful], starts-after: 4m, lowest-ready: {api: 8}}
  prod/web: {outcomes: [Successful], starts-after: 4m, lowest-ready: {web: 8}}

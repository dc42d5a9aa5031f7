about: EKS is updating an empty standby, which moves no pod. Another group takes the cluster's only slot meanwhile.
run: 5m
eks: {profile: observed}
groups:
  prod/api: {size: 1/3/6, standby: {}}
  prod/web: {size: 1/3/6}
parameters: {/nodetend/prod/_defaults/concurrency: 1, /nodetend/prod/api/strategy: pair, /nodetend/prod/api/drain: on}
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, standby: true, update: {group: prod/api}}
  - {at: 2m, put: {/nodetend/prod/web/release: latest}}
expect:
  prod/api: {updates: 0, standby: {updates: 1}}
  prod/web: {updates: 1}

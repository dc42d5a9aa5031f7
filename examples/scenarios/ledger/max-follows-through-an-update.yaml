about: A sale has ended with more nodes than max allows. After an update that is still no drift, and max goes back once the load has.
run: 3h
groups: {prod/web: {size: 2/4/6, max-unavailable: 3}}
workloads: {api: {group: prod/web, replicas: 8, budget: 2}}
parameters:
  /nodetend/prod/web/drain: on
  /nodetend/prod/web/max: 6
  /nodetend/prod/web/drift: revert
  /nodetend/prod/web/schedule: 09:05-09:20 max=20
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 10m, autoscaler: {group: prod/web, desired: 10}}
  - {at: 30m, put: {/nodetend/prod/web/release: latest}}
  - {at: 150m, autoscaler: {group: prod/web, desired: 8}}
expect: {prod/web: {size: 2/8/8, outcomes: [Successful], no-notices: [Drift Detected], notice-text: [{code: max-follows, count: 1}]}}

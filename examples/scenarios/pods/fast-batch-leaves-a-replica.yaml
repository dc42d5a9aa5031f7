about: Two replicas have no budget, so a fast update takes one node at a time and never has both.
run: 3h
eks: {profile: observed}
groups: {prod/web: {size: 1/9/12}}
workloads: {app: {group: prod/web, replicas: 2}}
parameters: {/nodetend/prod/web/drain: on, /nodetend/prod/web/release: latest, /nodetend/prod/web/pace: fast}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {release: 1.33.8-20260304, lowest-ready: {app: 1}, notice-text: [{code: update-started, contains: [1 node at a time, default/app]}]}

about: Someone starts an update in mid-batch. The restart lifts its cordon and protection, and its extra node goes afterwards.
run: 1h
groups: {prod/web: {size: 1/4/6, zones: 1}}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
  /nodetend/prod/web/shrink: "on"
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 30s, publish: {release: 1.33.8-20260304}}
  - {at: 3m10s, update: {group: prod/web}}
expect:
  prod/web:
    size: 1/4/6
    release: 1.33.8-20260304
    updates: 1
    replacements: 1
    protected: 0
    cordoned: 0
    lowest: 4
    no-notices: [Update Failed, Update Blocked, Drift Detected]
    notice-text: [{code: renewal-gave-way, contains: [someone else's update], count: 1}]

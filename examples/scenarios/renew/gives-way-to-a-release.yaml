about: A pause stops a restart between two batches. A release that is due when it ends goes first.
run: 90m
groups: {prod/web: {size: 1/4/6, zones: 1}}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 3m, put: {/nodetend/prod/web/paused: updates}}
  - {at: 10m, publish: {release: 1.33.8-20260304}}
  - {at: 11m, put: {/nodetend/prod/web/release: latest}}
  - {at: 40m, delete: [/nodetend/prod/web/paused]}
expect:
  prod/web:
    size: 1/4/6
    release: 1.33.8-20260304
    updates: 1
    replacements: 1
    no-notices: [Update Failed]
    notice-text: [{code: renewal-gave-way, contains: [3 nodes not replaced], count: 1}]

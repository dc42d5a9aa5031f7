about: A restart and a release wait for the same window. The release replaces the nodes, and nothing is left to restart.
run: 80m
groups: {prod/web: {size: 1/4/6, zones: 1}}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/window: 09:30-12:00
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 2m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {size: 1/4/6, release: 1.33.8-20260304, updates: 1, replacements: 0, starts-after: 30m}

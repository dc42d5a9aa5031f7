about: An entry raises the group in mid-restart, and ends after it.
run: 90m
groups: {prod/web: {size: 1/4/6, zones: 1}}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
  /nodetend/prod/web/schedule: 09:05-10:00 min=6
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
expect:
  prod/web: {size: 1/6/6, replaced: 4, outcomes: [Successful], lowest: 4}

about: A window stops a restart half way, and a schedule then takes the group to zero. The restart is over.
run: 2h
groups: {prod/web: {size: 1/6/8, zones: 1}}
workloads: {api: {group: prod/web, replicas: 6, budget: 1}}
parameters: {/nodetend/prod/web/drain: on, /nodetend/prod/web/window: 09:10-09:15, /nodetend/prod/web/schedule: 10:00-07:00 min=0 desired=0}
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
expect: {prod/web: {notices: [Update Finished]}}

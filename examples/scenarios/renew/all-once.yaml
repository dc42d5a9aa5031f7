about: A restart replaces each node once, also after the table is lost, and max goes back.
run: 1h
groups: {prod/web: {size: 1/4/6, zones: 1}}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 40m, lose-table: true}
expect:
  prod/web:
    {size: 1/4/6, replaced: 4, replacements: 1, updates: 0, lowest: 4, highest: 5, protected: 0, cordoned: 0, lowest-ready: {api: 3}}

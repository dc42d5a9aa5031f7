about: A pause of updates holds a release and a rollback, lets a raise and a drained cut through, and adds up with a full pause.
run: 30m
groups:
  prod/web: {size: 1/2/6}
  prod/api: {size: 1/3/6, zones: 1}
  prod/jobs: {size: 1/2/6}
workloads:
  api: {group: prod/api, replicas: 3, budget: 1}
parameters:
  /nodetend/_defaults/paused: updates
  /nodetend/prod/web/paused: "off"
  /nodetend/prod/api/drain: "on"
  /nodetend/prod/jobs/paused: "on"
steps:
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304, /nodetend/prod/api/release: 1.33.8-20251201}}
  - {at: 2m, put: {/nodetend/prod/web/desired: 4, /nodetend/prod/api/desired: 2, /nodetend/prod/jobs/desired: 4}}
expect:
  prod/web: {size: 1/4/6, updates: 0}
  prod/api: {size: 1/2/6, updates: 0, notice-text: {code: rollback-held, contains: updates are paused}}
  prod/jobs: {size: 1/2/6, writes: 0}

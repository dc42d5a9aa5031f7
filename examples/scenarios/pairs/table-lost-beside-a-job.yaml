about: The table is lost while the standby keeps a node for a job. The cordon shows whose protection it has, so the node still goes.
run: 1h
groups: {prod/web: {size: 1/2/6, zones: 1, standby: {}}}
workloads:
  build: {group: prod/web, controller: Job, do-not-disrupt: true, ends-at: 25m}
parameters: {/nodetend/prod/web/strategy: pair, /nodetend/prod/web/drain: 'on'}
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 15m30s, lose-table: true}
expect:
  prod/web: {replaced: 2, standby: {nodes: 0}}

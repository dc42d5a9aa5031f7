about: >-
  The release is denied and the old one pinned while the replacement group is still being created. The replacement is
  undone, and the good group is never deleted.
run: 1h
stack: {AllowReplace: 'true'}
groups: {prod/web: {size: 2/6/12}}
workloads: {api: {group: prod/web, replicas: 12, budget: 1}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 3m, put: {/nodetend/_defaults/deny: 1.33.8-20260304, /nodetend/prod/web/release: 1.33.8-20260115}}
expect:
  prod/web:
    size: 2/6/12
    nodes: 6
    release: 1.33.8-20260115
    outcomes: [RolledBack]
    replaced: 0
    ready: {api: 12}
    cordoned: 0
    protected: 0
    notices: [Update Failed]
    no-notices: [Update Finished]

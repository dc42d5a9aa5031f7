about: Someone lowers max just as their update ends. It stays lowered, and the shrink stays on.
run: 2h
eks: {config-update: 3s}
groups: {prod/web: {size: 1/6/20, max-unavailable: 3}}
parameters: {/nodetend/prod/web/shrink: 'on'}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 6m, update: {group: prod/web}}
  - {when: {group: prod/web, phase: end}, resize: {group: prod/web, max: 10}}
expect:
  prod/web:
    size: 1/6/10
    notices: [Surplus Removed]
    no-notices: [Capacity Repaired, Shrink Skipped]

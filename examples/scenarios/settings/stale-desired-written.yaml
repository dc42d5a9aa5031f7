about: EKS writes its outdated desired with a call that gives only max. Desired is put back.
run: 20m
eks: {writes-stale-desired: true}
groups: {prod/web: {size: 2/3/20}}
steps:
  - {at: 1m, autoscaler: {group: prod/web, desired: 12}}
  - {at: 70s, put: {/nodetend/prod/web/max: 30}}
expect:
  prod/web: {size: 2/12/30, notices: [Capacity Repaired]}

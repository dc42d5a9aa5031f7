about: >-
  The half in use is deleted and made again during a schedule's entry, and then outgrows the other. The entry still ends on the half
  that it began on, and neither loses a node.
run: 40m
eks: {delete-group: 2m, create-group: 1m}
groups:
  prod/web: {size: 1/1/7, zones: 1, standby: {}}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/schedule: 2026-03-02T09:02..2026-03-02T09:30 min=4
steps:
  - {at: 1m, recreate-group: prod/web}
  - {at: 10m, standby: true, autoscaler: {group: prod/web, desired: 6}}
expect:
  prod/web: {size: 0/4/7, nodes: 10, standby: {size: 1/6/7}}

about: >-
  The one pod needs its zone, and the standby starts its node in another. It gets one in each zone, and keeps the right one.
run: 40m
eks: {profile: observed}
groups:
  prod/web: {size: 1/3/3, standby: {}}
workloads:
  db: {group: prod/web, node-selector: {topology.kubernetes.io/zone: us-east-1b}}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/desired: 1}}
  - {at: 5m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 1/1/3
    nodes: 1
    zones: [0, 1, 0]
    release: 1.33.8-20260304
    ready: {db: 1}
    outcomes: [Successful]

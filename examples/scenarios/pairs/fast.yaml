about: >-
  With pace=fast only the budget limits a switch. The old half ends as the standby, on the old release and hidden from the autoscaler.
run: 20m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 4}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/pace: fast
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 2/6/12
    release: 1.33.8-20260304
    outcomes: [Successful]
    lowest: 6
    lowest-ready: {api: 8}
    standby: {size: 0/0/12, nodes: 0, release: 1.33.8-20260115, discovered: false}

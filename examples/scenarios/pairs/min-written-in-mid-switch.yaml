about: >-
  In mid-switch someone gives the new half a min that equals its desired. It is kept, or a notice says that it was lost.
run: 30m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
workloads:
  api: {group: prod/web, replicas: 12, budget: 2, startup: 2m}
parameters:
  /nodetend/prod/web/strategy: 'pair'
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: '1.33.8-20260304'}}
  - {at: 13m, resize: {group: prod/web, min: 6}}
expect:
  prod/web:
    any-of: [{size: 6/6/12}, {notices: [Drift Detected]}]
    outcomes: [Successful]

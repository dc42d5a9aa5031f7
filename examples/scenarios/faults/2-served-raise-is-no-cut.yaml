about: desired goes from 6 to 8 in mid-update, and the autoscaler then adds 10. The group ends with 18.
run: 30m
groups: {prod/web: {size: 2/6/30, max-unavailable: 3}}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 5m, put: {/nodetend/prod/web/desired: '8'}}
  - {at: 10m, autoscaler: {group: prod/web, add: 10}}
expect:
  prod/web:
    size: 2/18/30
    nodes: 18
    release: 1.33.8-20260304
    notice-text: {type: Scaled, count: 1}

about: >-
  The group is at zero, and an autoscaler with a fixed list starts a node in the standby, whose release waits for a window. The halves do not change places.
run: 40m
eks: {profile: observed}
groups:
  prod/web: {size: 0/0/12, standby: {}}
parameters:
  /nodetend/prod/web/strategy: 'pair'
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/release: 'latest'
  /nodetend/prod/web/window: 'Sat 02:00-06:00'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 20m, standby: true, autoscaler: {group: prod/web, add: 1}}
expect:
  prod/web:
    release: 1.33.8-20260115
    notices: [Drift Detected]
    standby: {real-name: web-standby, discovered: false}

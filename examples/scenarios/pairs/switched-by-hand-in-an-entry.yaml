about: >-
  Someone switches by hand while an entry that only raises max is in force. nodetend follows, and leaves the group its nodes.
run: 25m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
parameters:
  /nodetend/prod/web/strategy: 'pair'
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/schedule: '09:01-18:00 max=14'
steps:
  - {at: 10m30s, standby: true, resize: {group: prod/web, desired: 6}}
  - {at: 13m, resize: {group: prod/web, min: 0, desired: 0}}
expect:
  prod/web:
    nodes: 6
    standby: {real-name: web, discovered: false}

about: >-
  A schedule has the group at zero when a release comes. The morning brings its sizes back, on the new release.
run: 70m
eks: {profile: observed}
groups:
  prod/web: {size: 2/6/12, standby: {}}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/schedule: 09:05-10:00 min=0 desired=0 max=1
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 15m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 2/6/12
    nodes: 6
    release: 1.33.8-20260304
    standby: {nodes: 0}

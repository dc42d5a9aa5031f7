about: >-
  A pair that has no node takes a release like any other.
run: 20m
eks: {profile: observed}
groups:
  prod/web: {size: 0/0/5, standby: {}}
parameters:
  /nodetend/prod/web/strategy: 'pair'
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: '1.33.8-20260304'}}
expect:
  prod/web:
    release: 1.33.8-20260304
    no-notices: [Update Failed]

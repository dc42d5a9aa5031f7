about: >-
  Someone makes the standby again during its update, while nodetend is busy with their update of the other half. It forgets the
  update that EKS no longer knows.
run: 40m
eks: {delete-group: 1m, create-group: 1m}
groups:
  prod/web: {size: 1/1/3, zones: 1, standby: {}}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
  - {at: 1m20s, update: {group: prod/web}}
  - {at: 3m, standby: true, recreate-group: prod/web}
  - {at: 30m, put: {/nodetend/prod/web/max: 5}}
expect:
  prod/web: {size: 1/1/5, release: 1.33.8-20260304, no-notices: [Step Failed]}

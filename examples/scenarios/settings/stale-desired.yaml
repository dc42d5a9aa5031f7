about: EKS checks a new min against its own stale desired and refuses it. The call goes again with the live one.
run: 10m
eks: {config-lag: 5m}
groups:
  prod/web: {size: 1/2/20}
steps:
  - {at: 1m, autoscaler: {group: prod/web, desired: 9}}
  - {at: 70s, put: {/nodetend/prod/web/min: 5}}
expect:
  prod/web: {size: 5/9/20, writes: 1, no-notices: [Setting Rejected]}

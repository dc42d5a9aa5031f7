about: EKS refuses a release that its own parameter names. It is offered again an hour later, and accepted.
run: 2h
groups:
  prod/web: {size: 1/1/2}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 0s, refuse-release: 1.33.8-20260304}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 30m, accept-release: 1.33.8-20260304}
expect:
  prod/web: {release: 1.33.8-20260304, updates: 1, notice-text: [{code: release-refused, contains: [EKS refused, is invalid]}]}

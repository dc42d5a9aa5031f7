about: A release that EKS refuses for three hours costs no try, and is taken once EKS has it.
run: 5h
groups:
  prod/web: {size: 1/1/2}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 0s, refuse-release: 1.33.8-20260304}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 3h, accept-release: 1.33.8-20260304}
expect:
  prod/web: {updates: 1, release: 1.33.8-20260304, no-notices: [Update Failed]}

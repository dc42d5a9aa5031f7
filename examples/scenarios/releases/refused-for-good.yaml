about: After three refusals nodetend stops trying, even once EKS would accept the release.
run: 5h
groups:
  prod/web: {size: 1/1/2}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 0s, refuse-release: 1.33.8-20260304}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 3h, accept-release: 1.33.8-20260304}
expect:
  prod/web: {updates: 0, notice-text: [{type: Update Failed, contains: try 3 of 3}]}

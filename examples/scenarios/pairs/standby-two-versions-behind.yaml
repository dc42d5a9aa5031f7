about: >-
  The standby is on 1.32, the group on 1.33 and the cluster on 1.34. EKS would not take the standby to 1.33, so the release is held
  with one notice, and no try is spent.
run: 10m
groups:
  prod/web: {size: 1/2/6, standby: {kubernetes: 1.32}}
parameters:
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 0s, upgrade-cluster: {cluster: prod, kubernetes: 1.34}}
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
expect:
  prod/web:
    release: 1.33.8-20260115
    no-notices: [Update Failed]
    notice-text: [{code: standby-unusable, contains: kubernetes=cluster, count: 1}]

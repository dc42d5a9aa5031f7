about: A group that does not exist, or runs another family, can't go first. The update is held.
run: 30m
groups:
  prod/web: {size: 1/1/2}
  prod/api: {size: 1/1/2}
  staging/api: {size: 1/1/2, ami-type: BOTTLEROCKET_x86_64}
parameters: {/nodetend/prod/_defaults/release: latest, /nodetend/prod/web/after: stagin/web, /nodetend/prod/api/after: staging/api}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304, ami-type: AL2023_x86_64_STANDARD}}
expect:
  prod/web: {updates: 0, notice-text: [{code: setting-rejected, contains: no node group stagin/web}]}
  prod/api: {updates: 0, notice-text: [{code: setting-rejected, contains: staging/api does not run Amazon Linux}]}

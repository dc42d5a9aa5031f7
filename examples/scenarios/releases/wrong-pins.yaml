about: A pin for another Kubernetes version or another family, or one that is denied, is rejected.
run: 10m
groups:
  prod/web: {size: 1/1/2}
  prod/api: {size: 1/1/2}
  prod/db: {size: 1/1/2}
parameters: {/nodetend/_defaults/deny: 1.33.7-20251217}
steps:
  - {at: 1m, put: {/nodetend/prod/web/release: 1.34.2-20260304, /nodetend/prod/api/release: 1.33-2026.02.11, /nodetend/prod/db/release: 1.33.7-20251217}}
expect:
  prod/web: {writes: 0, notice-text: [{code: setting-rejected, contains: [1.34.2-20260304, Kubernetes 1.33]}]}
  prod/api: {writes: 0, notice-text: [{code: setting-rejected, contains: runs Amazon Linux}]}
  prod/db: {writes: 0, notice-text: [{code: setting-rejected, contains: denied}]}

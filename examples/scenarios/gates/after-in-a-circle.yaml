about: Two groups that each wait for the other are rejected by name, and neither is updated.
run: 30m
groups:
  prod/web: {size: 1/1/2}
  prod/api: {size: 1/1/2}
parameters: {/nodetend/_defaults/release: latest, /nodetend/prod/web/after: prod/api, /nodetend/prod/api/after: prod/web}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {updates: 0, notice-text: [{code: setting-rejected, contains: prod/web after prod/api after prod/web}]}
  prod/api: {updates: 0, notice-text: [{code: setting-rejected, contains: prod/api after prod/web after prod/api}]}

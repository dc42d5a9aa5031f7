about: A SecureString is rejected, and the edit beside it is applied.
run: 10m
groups:
  prod/web: {size: 2/2/4}
steps:
  - {at: 1m, put-secure: {/nodetend/prod/web/min: 3}}
  - {at: 1m, put: {/nodetend/prod/web/max: 6}}
expect:
  prod/web: {size: 2/2/6, notice-text: [{code: setting-rejected, contains: [/nodetend/prod/web/min, SecureString]}]}

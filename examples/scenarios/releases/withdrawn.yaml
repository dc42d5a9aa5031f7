about: AWS takes a release back while it is still too young. It is not taken when it comes of age.
run: 3h
groups:
  prod/web: {size: 1/1/2}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/min-age: 2h}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 1h, publish: {release: 1.33.8-20260115}}
expect:
  prod/web: {updates: 0, notice-text: [{code: release-published, contains: 1.33.8-20260304 is withdrawn}]}

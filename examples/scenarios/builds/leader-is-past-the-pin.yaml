about: A follower is pinned to a build that its leader has skipped. After a day, someone is told.
run: 28h
groups:
  prod/web: {size: 1/2/4, zones: 1}
  staging/web: {size: 1/1/4, zones: 1}
parameters:
  /nodetend/staging/web/release: latest
  /nodetend/prod/web/after: staging/web
  /nodetend/prod/web/soak: '1h'
steps:
  - {at: 1m, publish: {release: 1.33.8-20260311}}
  - {at: 3h, put: {/nodetend/prod/web/release: '1.33.8-20260304'}}
expect: {prod/web: {notice-text: [{code: held-long, count: 1}]}}

about: Staging is rolled back by hand after its soak, with no alarm. Production does not take the release.
run: 6h
groups: {staging/web: {size: 1/1/2}, prod/web: {size: 1/1/2}}
parameters: {/nodetend/_defaults/release: latest, /nodetend/staging/web/enroll: on, /nodetend/prod/web/after: staging/web, /nodetend/prod/web/window: Mon 14:00-15:00}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 3h, put: {/nodetend/staging/web/release: 1.33.8-20260115}}
expect:
  staging/web: {release: 1.33.8-20260115}
  prod/web: {updates: 0}

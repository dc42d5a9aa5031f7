about: Staging is deleted in mid-soak and made anew on the old release. The time without it is no soak.
run: 66m
groups: {staging/web: {size: 1/1/2, zones: 1}, prod/web: {size: 1/1/2}}
parameters: {/nodetend/_defaults/release: latest, /nodetend/staging/web/enroll: on, /nodetend/prod/web/after: staging/web, /nodetend/prod/web/soak: 20m}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 41m, recreate-group: staging/web}
expect:
  prod/web: {updates: 0}

about: A rollback waits for the update that is running, and not for one that was waiting too.
run: 30m
groups:
  prod/api: {size: 1/1/4, zones: 1}
  prod/batch: {size: 1/1/4, zones: 1}
  prod/web: {size: 1/1/4, zones: 1}
parameters:
  /nodetend/prod/_defaults/enroll: on
  /nodetend/prod/web/release: latest
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 15m, put: {/nodetend/prod/_defaults/release: latest}}
  - {at: 18m, put: {/nodetend/prod/web/rollback: "20260304"}}
expect:
  prod/web: {updates: 2}
  prod/batch: {updates: 0}

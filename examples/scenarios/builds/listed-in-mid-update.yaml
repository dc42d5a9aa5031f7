about: A build is listed while EKS is updating to it. The group goes back when that update ends.
run: 3h
groups:
  prod/web: {size: 1/2/4, zones: 1}
parameters:
  /nodetend/prod/web/release: latest
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: upgrade}, put: {/nodetend/_defaults/rollback: '20260304'}}
expect: {prod/web: {release: 1.33.8-20260115, updates: 2, notice-text: [{code: rolled-back-as-asked, count: 1}]}}

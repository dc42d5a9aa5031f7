about: A rollback has spent its tries. Writing the setting again grants more.
run: 9h
groups:
  prod/web: {size: 1/2/4, zones: 1}
parameters:
  /nodetend/prod/web/release: latest
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 55m, refuse-release: 1.33.8-20260115}
  - {at: 1h, put: {/nodetend/_defaults/rollback: '20260304'}}
  - {at: 5h, accept-release: 1.33.8-20260115}
  - {at: 5h10m, put: {/nodetend/prod/web/release: 'latest'}}
  - {at: 5h20m, put: {/nodetend/_defaults/rollback: '20260304'}}
expect: {prod/web: {release: 1.33.8-20260115}}

about: Another tool keeps putting a listed build back. Each time the group goes back, and a notice tells of the other tool.
run: 9h
groups:
  prod/web: {size: 1/2/4, zones: 1}
parameters:
  /nodetend/prod/web/enroll: 'on'
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 5m, update: {group: prod/web, release: 1.33.8-20260304}}
  - {at: 1h, put: {/nodetend/_defaults/rollback: '20260304'}}
  - {at: 2h, update: {group: prod/web, release: 1.33.8-20260304}}
  - {at: 4h, update: {group: prod/web, release: 1.33.8-20260304}}
  - {at: 6h, update: {group: prod/web, release: 1.33.8-20260304}}
expect: {prod/web: {notices: [Drift Detected]}}

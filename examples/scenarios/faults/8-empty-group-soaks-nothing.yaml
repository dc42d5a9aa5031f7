about: Staging has no node, so nothing has run the release. Production waits.
run: 2h
groups: {prod/web: {size: 1/3/5, max-unavailable: 3}, stage/web: {size: 0/0/5}}
parameters:
  /nodetend/_defaults/release: latest
  /nodetend/stage/web/alarms: stage-5xx
  /nodetend/prod/web/after: stage/web
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  stage/web:
    release: 1.33.8-20260304
  prod/web:
    updates: 0
    notice-text: {type: Update Blocked, contains: stage/web, count: 1}

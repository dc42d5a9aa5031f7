about: A rollback skips a freeze and a firing alarm on its first try. When that fails, the next waits like any update.
run: 3h
groups:
  prod/web: {size: 1/1/2, release: 1.33.8-20260227}
parameters: {/nodetend/_defaults/freeze: 2026-03-01..2026-03-09, /nodetend/prod/web/alarms: web-5xx}
steps:
  - {at: 0s, alarm: {name: web-5xx, state: ALARM}}
  - {at: 0s, fail-updates: {group: prod/web, code: NodeCreationFailure}}
  - {at: 1m, put: {/nodetend/prod/web/release: 1.33.8-20260115}}
expect:
  prod/web: {release: 1.33.8-20260227, updates: 1, notices: [Update Failed]}

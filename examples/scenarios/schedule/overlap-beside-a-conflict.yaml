about: Two entries overlap while a conflicting edit of max waits. Nothing is told again and again.
run: 8m
groups: {prod/web: {size: 0/2/2, zones: 1, release: 1.33.8-20260111}}
parameters:
  /nodetend/prod/web/min: "0"
  /nodetend/prod/web/max: "2"
  /nodetend/prod/web/schedule: 2026-03-02T09:04..2026-03-02T09:07 desired=8; 2026-03-02T09:06..2026-03-02T09:12 desired=2
steps:
  - {at: 1m, put: {/nodetend/prod/web/min: "2", /nodetend/prod/web/max: "1"}}
expect:
  prod/web: {size: 2/2/2, notice-text: [{code: edit-changes-nothing, count: 0}]}

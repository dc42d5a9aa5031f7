about: An edit that waited for a pause turns out to conflict, and that is told too.
run: 30m
groups: {prod/web: {size: 3/4/10, release: 1.33.8-20260111}}
steps:
  - {at: 1m, put: {/nodetend/_defaults/paused: on}}
  - {at: 2m, put: {/nodetend/prod/web/min: "4", /nodetend/prod/web/max: "3"}}
  - {at: 10m, put: {/nodetend/_defaults/paused: off}}
expect:
  prod/web: {writes: 0, notice-text: [{code: edit-stopped, count: 1}, {code: edit-conflict, count: 1}]}

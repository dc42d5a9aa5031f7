about: A pin rolls a group back during a freeze. A group made later, or made again, waits for the freeze to end.
run: 150m
groups:
  prod/web: {size: 1/1/2, release: 1.33.8-20260227}
parameters: {/nodetend/_defaults/freeze: 2026-03-01..2026-03-09, /nodetend/_defaults/enroll: "on"}
steps:
  - {at: 1m, put: {/nodetend/_defaults/release: 1.33.8-20260115}}
  - {at: 1h, recreate-group: prod/web}
  - {at: 2h, create-group: {group: prod/api, size: 1/1/2, release: 1.33.8-20260227}}
expect:
  prod/web: {release: 1.33.8-20260227, updates: 1}
  prod/api: {updates: 0}

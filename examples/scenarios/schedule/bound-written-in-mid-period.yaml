about: A max that is written while an entry gives one waits for the end, however long that is.
run: 3h
groups: {prod/web: {size: 3/5/50}}
steps:
  - {at: 1m, put: {/nodetend/prod/web/schedule: "2026-03-02T09:10..2026-03-02T11:30 min=20 max=100"}}
  - {at: 20m, put: {/nodetend/prod/web/max: 60}}
  - {at: 2h, autoscaler: {group: prod/web, desired: 70}}
  - {at: 160m, autoscaler: {group: prod/web, desired: 65}}
  - {at: 170m, autoscaler: {group: prod/web, desired: 50}}
expect:
  prod/web:
    size: 3/50/60
    writes: 5
    highest: 70
    no-notices: [Drift Detected, Edit Skipped]
    notice-text: [{code: edit-overridden, contains: max 60, count: 1}, {code: max-follows, count: 1}]

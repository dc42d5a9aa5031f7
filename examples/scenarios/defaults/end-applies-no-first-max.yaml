about: A first max that would take the autoscaler's nodes takes none at the end of an entry either.
run: 40m
groups: {prod/api: {size: 2/6/20}, prod/web: {size: 2/6/20}}
steps:
  - {at: 1m, autoscaler: {group: prod/api, desired: 14}}
  - {at: 1m, autoscaler: {group: prod/web, desired: 14}}
  - {at: 5m, put: {/nodetend/prod/api/max: 8}}
  - {at: 6m, put: {/nodetend/prod/_defaults/schedule: "2026-03-02T09:10..2026-03-02T09:30 max=30", /nodetend/prod/web/enroll: "on"}}
  - {at: 20m, put: {/nodetend/prod/web/max: 8}}
expect:
  prod/api: {size: 2/14/20, lowest: 6, notices: [Edit Skipped]}
  prod/web: {size: 2/14/14, lowest: 6, notice-text: [{code: max-follows}]}

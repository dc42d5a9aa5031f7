about: A sale is made longer. Its desired is not applied again, so the autoscaler's nodes stay.
run: 80m
groups: {prod/web: {size: 3/5/20}}
steps:
  - {at: 1m, put: {/nodetend/prod/web/schedule: "09:05-09:45 min=8 desired=10 max=30"}}
  - {at: 15m, autoscaler: {group: prod/web, desired: 25}}
  - {at: 30m, put: {/nodetend/prod/web/schedule: "09:05-10:05 min=8 desired=10 max=30"}}
expect: {prod/web: {size: 3/25/25, writes: 3, notice-text: [{code: max-follows, count: 1}]}}

about: A sale has ended with more nodes than max allows. Someone raises max, though not that far, and max follows desired down to there.
run: 90m
groups: {prod/web: {size: 2/4/6}}
parameters: {/nodetend/prod/web/max: 6, /nodetend/prod/web/schedule: "09:05-09:20 max=20"}
steps:
  - {at: 10m, autoscaler: {group: prod/web, desired: 14}}
  - {at: 30m, put: {/nodetend/prod/web/max: 10}}
  - {at: 50m, autoscaler: {group: prod/web, desired: 4}}
expect: {prod/web: {size: 2/4/10, notices: [Edit Waiting], no-notices: [Drift Detected, Edit Skipped]}}

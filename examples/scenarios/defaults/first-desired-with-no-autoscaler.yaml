about: With no autoscaler at work, a first desired scales in.
run: 10m
groups: {prod/api: {size: 2/6/20}}
steps:
  - {at: 1m, resize: {group: prod/api, desired: 14}}
  - {at: 5m, put: {/nodetend/prod/api/desired: 2}}
expect: {prod/api: {size: 2/2/20, no-notices: [Edit Skipped]}}

about: The autoscaler, an edit and Terraform change the sizes in mid-restart. Each change stays, and the batch goes.
run: 1h
groups: {prod/web: {size: 1/4/6, zones: 1}}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 2m, autoscaler: {group: prod/web, add: 1}}
  - {at: 6m, put: {/nodetend/prod/web/max: 9}}
  - {at: 9m, resize: {group: prod/web, min: 2}}
expect:
  prod/web: {size: 2/5/9, replaced: 4, outcomes: [Successful], lowest: 4, lowest-ready: {api: 3}}

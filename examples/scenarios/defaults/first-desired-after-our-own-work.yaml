about: Neither a night at zero nor a replacement hides the autoscaler from a first desired.
run: 50m
stack: {AllowReplace: "true"}
groups: {prod/api: {size: 2/6/20}, prod/web: {size: 2/6/20}}
parameters: {/nodetend/prod/web/strategy: replace, /nodetend/prod/web/drain: "on"}
steps:
  - {at: 1m, autoscaler: {group: prod/api, desired: 14}}
  - {at: 1m, autoscaler: {group: prod/web, desired: 14}}
  - {at: 3m, put: {/nodetend/prod/api/schedule: "2026-03-02T09:10..2026-03-02T09:20 min=0 desired=0"}}
  - {at: 5m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 40m, put: {/nodetend/prod/api/desired: 6, /nodetend/prod/web/desired: 6}}
expect:
  prod/api: {size: 2/14/20, notices: [Edit Skipped]}
  prod/web: {size: 2/14/20, instance-type: m6i.large, notices: [Edit Skipped]}

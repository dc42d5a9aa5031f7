about: Someone sets 1/2/3 on the old group of a paused replacement. The new group gets that, or the loss is told.
run: 40m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 2/3/6}}
workloads: {api: {group: prod/web, replicas: 6, budget: 1}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/strategy: replace, /nodetend/prod/web/max-unavailable: '1'}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 2m, put: {/nodetend/prod/web/paused: 'on'}}
  - {at: 10m, resize: {group: prod/web, min: 1, desired: 2, max: 3}}
  - {at: 20m, put: {/nodetend/prod/web/paused: 'off'}}
expect: {prod/web: {size: 1/3/6, notices: [Drift Detected]}}

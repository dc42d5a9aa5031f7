about: A raise in mid-drain keeps three of the six surplus nodes. Surplus Removed counts only the other three.
run: 70m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 2/4/8}}
workloads: {api: {group: prod/web, replicas: 6, budget: 1, startup: 4m30s}}
parameters: {/nodetend/prod/web/drain: 'on'}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 34m, put: {/nodetend/prod/web/desired: '7'}}
expect: {prod/web: {size: 2/7/8, notice-text: {code: surplus-removed, contains: 3 surplus nodes}}}

about: dry-run is set while the surplus is being drained. No node that has pods is let go.
run: 70m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 2/4/8}}
workloads: {api: {group: prod/web, replicas: 6, budget: 1, startup: 5m}}
parameters: {/nodetend/prod/web/drain: 'on'}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 34m, put: {/nodetend/prod/web/dry-run: 'on'}}
expect: {prod/web: {lowest-ready: {api: 5}, notices: [Dry Run, Drain Blocked]}}

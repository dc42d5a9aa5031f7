about: The pods do not start on the new release, and the old one is pinned. The way back starts at once.
run: 50m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 1/1/3, zones: 1}}
workloads: {api: {group: prod/web, replicas: 2, startup: 9h}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/drain-timeout: 1h}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 25m, put: {/nodetend/prod/web/release: 1.33.8-20260115}}
expect: {prod/web: {updates: 2}}

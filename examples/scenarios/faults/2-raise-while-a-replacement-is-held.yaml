about: The window has closed on a replacement. A raise takes effect within two minutes.
run: 14m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 2/3/6}}
workloads: {api: {group: prod/web, replicas: 6, budget: 1}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/strategy: replace, /nodetend/prod/web/window: 'Mon 09:00-09:03'}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 11m, put: {/nodetend/prod/web/desired: '5'}}
expect: {prod/web: {notices: [Scaled]}}

about: The alarm fires while a paused replacement has pods on the new release. Once the pause ends it is undone, or a notice says what holds it.
run: 60m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 2/3/6}}
workloads: {api: {group: prod/web, replicas: 9, budget: 1}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/strategy: replace, /nodetend/prod/web/max-unavailable: '1', /nodetend/prod/web/alarms: x}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 5m, put: {/nodetend/prod/web/paused: 'on'}}
  - {at: 15m, alarm: {name: x, state: ALARM}}
  - {at: 20m, put: {/nodetend/prod/web/paused: 'off'}}
expect: {prod/web: {outcomes: [RolledBack], size: 2/3/6}}

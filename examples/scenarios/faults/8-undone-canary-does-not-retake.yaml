about: A replacement is undone by its own alarm, which then clears because the release is gone. The group does not retake that build.
run: 150m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
workloads: {api: {group: prod/web, replicas: 6, budget: 1}}
groups: {prod/web: {size: 1/2/3}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/strategy: replace, /nodetend/prod/web/release: latest, /nodetend/prod/web/alarms: x}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 270s, alarm: {name: x, state: ALARM}}
  - {at: 15m, alarm: {name: x, state: OK}}
expect: {prod/web: {replacements: 1, notices: [Release Blocked]}}

about: After an undo the three nodes match what the group launches, and the notice says that it no longer follows $Latest.
run: 50m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 2/3/6, self-managed: true, launch-template: with-type, template-version: $Latest}}
workloads: {api: {group: prod/web, replicas: 6, budget: 1}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/asg: prod-web}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 2m, delete: /nodetend/prod/web/instance-type}
expect: {prod/web: {notice-text: [{type: Update Failed, contains: 3 outdated nodes, count: 0}, {code: update-failed, contains: $Latest}]}}

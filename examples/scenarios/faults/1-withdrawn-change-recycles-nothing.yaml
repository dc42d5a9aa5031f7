about: A change of type is taken back in its first batch. recycle is off, so the three nodes that it never touched stay.
run: 50m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 2/3/6, self-managed: true, launch-template: with-type}}
workloads: {api: {group: prod/web, replicas: 6, budget: 1}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/asg: prod-web}
steps:
  - {at: 1s, edit-template: {group: prod/web, instance-type: m5.xlarge}}
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 2m, delete: /nodetend/prod/web/instance-type}
expect: {prod/web: {replacements: 1, replaced: 0}}

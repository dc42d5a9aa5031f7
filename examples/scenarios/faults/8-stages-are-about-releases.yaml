about: A group that follows another takes a new instance type. Stages are about releases.
run: 40m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {dev/web: {size: 1/1/3}, prod/web: {size: 1/2/4, launch-template: with-type}}
parameters: {/nodetend/prod/web/after: dev/web}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
expect: {prod/web: {instance-type: m6i.large}}

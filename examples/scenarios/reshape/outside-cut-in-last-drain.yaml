about: Someone lowers desired while the last batch's pods are starting. The recycle is finished only once they are Ready.
run: 15m
stack: {AllowSelfManaged: true, AllowLaunchTemplates: true}
groups: {prod/web: {size: 1/1/6, zones: 1, self-managed: true, real-name: web, launch-template: with-type}}
workloads: {app: {group: prod/web, replicas: 1, budget: 1, startup: 3m}}
parameters: {/nodetend/prod/web/asg: web, /nodetend/prod/web/drain: on}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 4m, resize: {group: prod/web, desired: 1}}
expect:
  prod/web: {notice-text: [{code: update-finished, contains: 5m}]}

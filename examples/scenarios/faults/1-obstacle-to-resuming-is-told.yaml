about: A paused recycle is unpaused while Launch is suspended. A notice names the obstacle.
run: 50m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 2/3/6, self-managed: true, launch-template: with-type}}
workloads: {api: {group: prod/web, replicas: 6, budget: 1}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/asg: prod-web}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 2m, put: {/nodetend/prod/web/paused: 'on'}}
  - {at: 15m, suspend: {group: prod/web, processes: [Launch]}}
  - {at: 20m, put: {/nodetend/prod/web/paused: 'off'}}
expect: {prod/web: {notice-text: {code: cannot-resume, contains: suspended}}}

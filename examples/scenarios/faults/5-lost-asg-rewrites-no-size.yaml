about: The old group loses its Auto Scaling group during a replacement. The new group keeps min 2 and max 6.
run: 40m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 2/3/6}, prod/b: {size: 3/3/3}}
workloads: {api: {group: prod/web, replicas: 3}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 3m, delete-asg: prod/web}
expect: {prod/web: {size: 2/3/6, outcomes: [Successful]}}

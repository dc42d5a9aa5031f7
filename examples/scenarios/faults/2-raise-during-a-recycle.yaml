about: min goes from 2 to 45 five minutes into a recycle of 30 nodes. At least 45 nodes are in service 20 minutes later.
run: 25m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true'}
groups: {prod/web: {size: 2/30/60, self-managed: true, launch-template: with-type}}
workloads: {api: {group: prod/web, replicas: 60, budget: 2}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/asg: prod-web}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 5m, put: {/nodetend/prod/web/min: '45'}}
expect:
  prod/web:
    nodes: at least 45
    lowest: 30
    notices: [Scaled]

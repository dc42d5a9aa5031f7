about: Terraform puts max back to 12 in the middle of a recycle's batch. The batch's two nodes are still taken back.
run: 40m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true'}
groups: {prod/web: {size: 2/6/12, self-managed: true, launch-template: with-type}}
workloads: {api: {group: prod/web, replicas: 12, budget: 1}}
parameters:
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/asg: prod-web
  /nodetend/prod/web/max-unavailable: '2'
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 200s, resize: {group: prod/web, max: 12}}
expect:
  prod/web:
    size: 2/6/12
    nodes: 6
    instance-type: m6i.large
    lowest: 6
    lowest-ready: {api: 11}
    cordoned: 0
    protected: 0

about: A self-managed group takes a new instance type, one node at a time.
run: 35m
stack: {AllowSelfManaged: "true", AllowLaunchTemplates: "true"}
groups:
  prod/web: {size: 1/2/2, zones: 1, self-managed: true, launch-template: with-type}
workloads:
  api: {group: prod/web, replicas: 4, budget: 1}
parameters: {/nodetend/prod/web/asg: prod-web, /nodetend/prod/web/drain: "on"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
expect:
  prod/web:
    size: 1/2/2
    instance-type: m6i.large
    template-versions: 2
    lowest: 2
    lowest-ready: {api: 3}
    notices: [Update Started, Update Finished]

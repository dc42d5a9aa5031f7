about: The nodes of a batch never come, so the batch is taken back.
run: 45m
stack: {AllowSelfManaged: "true", AllowLaunchTemplates: "true"}
groups:
  prod/web: {size: 1/2/2, zones: 1, self-managed: true, launch-template: with-type}
workloads:
  api: {group: prod/web, replicas: 4, budget: 1}
parameters: {/nodetend/prod/web/asg: prod-web, /nodetend/prod/web/drain: "on"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 1m, fail-launches: {group: prod/web}}
expect:
  prod/web:
    size: 1/2/2
    instance-type: m5.large
    lowest: 2
    lowest-ready: {api: 4}
    notices: [Update Started, Update Failed]

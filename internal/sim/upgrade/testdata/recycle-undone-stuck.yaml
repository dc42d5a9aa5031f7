about: A budget blocks both a batch and its undoing, so the added node stays.
run: 40m
stack: {AllowSelfManaged: "true", AllowLaunchTemplates: "true"}
groups:
  prod/web: {size: 1/2/2, zones: 1, self-managed: true, launch-template: with-type}
workloads:
  api: {group: prod/web, replicas: 4, budget: 1}
parameters: {/nodetend/prod/web/asg: prod-web, /nodetend/prod/web/drain: "on", /nodetend/prod/web/drain-timeout: 2m}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 3m, budget: {workload: api, max-unavailable: 0}}
expect:
  prod/web:
    size: 1/3/3
    lowest: 2
    lowest-ready: {api: 3}
    notices: [Update Started, Update Failed]

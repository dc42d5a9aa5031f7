about: A budget closes before the first eviction, so the added node is removed again.
run: 40m
stack: {AllowSelfManaged: "true", AllowLaunchTemplates: "true"}
groups:
  prod/web: {size: 1/2/2, zones: 1, self-managed: true, launch-template: with-type}
workloads:
  api: {group: prod/web, replicas: 4, budget: 1}
parameters: {/nodetend/prod/web/asg: prod-web, /nodetend/prod/web/drain: "on", /nodetend/prod/web/drain-timeout: 2m}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 2m, budget: {workload: api, max-unavailable: 0}}
expect:
  prod/web:
    size: 1/2/2
    instance-type: m5.large
    lowest: 2
    lowest-ready: {api: 4}
    notices: [Update Started, Update Failed]

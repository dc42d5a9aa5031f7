about: When a budget blocks both the batch and its undoing, the added node stays and no pod is lost.
stack: {AllowSelfManaged: "true"}
groups:
  prod/web: {size: 1/3/6, self-managed: true, launch-template: with-type}
workloads:
  api: {group: prod/web, replicas: 18, budget: 1}
parameters:
  /nodetend/prod/web/asg: prod-web
  /nodetend/prod/web/drain: "on"
  /nodetend/prod/web/drain-timeout: 5m
  /nodetend/prod/web/recycle: "on"
steps:
  - {at: 1m, edit-template: {group: prod/web, instance-type: m6i.large}}
  - {at: 8m, budget: {workload: api, max-unavailable: 0}}
expect:
  prod/web:
    size: 1/4/6
    lowest: 3
    cordoned: 0
    ready: {api: 18}
    notice-text: [{code: batch-not-drained, contains: default/api}, {code: try-failed, contains: keeps 1 extra node}]

about: A pod is lost while a recycle is paused, and its successor is refused. The next batch still expects it, and evicts no other.
run: 50m
stack: {AllowSelfManaged: "true", AllowLaunchTemplates: "true"}
groups:
  prod/web: {size: 1/4/8, zones: 1, self-managed: true, launch-template: with-type}
workloads:
  api: {group: prod/web, replicas: 4}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/asg: prod-web}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 2m, put: {/nodetend/prod/web/paused: "on"}}
  - {at: 12m, refuse-pods: {workload: api}}
  - {at: 13m, autoscaler: {group: prod/web, add: -1}}
  - {at: 18m, put: {/nodetend/prod/web/paused: "off"}}
expect:
  prod/web:
    lowest-ready: {api: 3}
    no-notices: [Update Finished]
    notice-text: [{code: batch-not-drained, contains: Deployment default/api has 3 of its 4 pods}]

about: Someone else's update evicts pods whose successors are refused. It is reported as failed, as ours would be.
run: 90m
groups:
  prod/web: {size: 1/2/4, max-unavailable: 2}
workloads:
  app: {group: prod/web, replicas: 2}
parameters: {/nodetend/prod/web/drain: "on"}
steps:
  - {at: 1m, refuse-pods: {workload: app}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 16m, update: {group: prod/web}}
expect:
  prod/web:
    ready: {app: 0}
    notice-text: [{code: update-failed, contains: [Deployment default/app has 0 of its 2 pods]}]

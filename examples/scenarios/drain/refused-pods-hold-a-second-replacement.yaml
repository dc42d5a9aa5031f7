about: A replacement costs an app one pod, whose successor is refused. No second try takes the other.
run: 2h
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/2/4}
workloads:
  app: {group: prod/web, replicas: 2}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1m, refuse-pods: {workload: app}}
  - {at: 2m, put: {/nodetend/prod/web/instance-type: m6i.large}}
expect:
  prod/web:
    lowest-ready: {app: 1}
    cordoned: 0
    notice-text: [{code: drain, contains: Deployment default/app has 1 of its 2 pods}]

about: A recycle costs an app one pod, whose successor is refused. No second try takes the other.
run: 2h
stack: {AllowSelfManaged: "true"}
groups:
  prod/web: {size: 1/2/4, self-managed: true, launch-template: with-type}
workloads:
  app: {group: prod/web, replicas: 2}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/asg: prod-web, /nodetend/prod/web/recycle: "on"}
steps:
  - {at: 1m, refuse-pods: {workload: app}}
  - {at: 10m, edit-template: {group: prod/web, instance-type: m6i.large}}
expect:
  prod/web:
    lowest-ready: {app: 1}
    cordoned: 0
    notice-text: [{code: drain, contains: Deployment default/app has 1 of its 2 pods}]

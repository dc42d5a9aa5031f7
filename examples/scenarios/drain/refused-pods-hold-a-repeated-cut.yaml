about: A cut that is asked for again evicts nothing more of an app that lacks pods.
run: 50m
groups:
  prod/web: {size: 2/6/20}
workloads:
  app: {group: prod/web, replicas: 6}
parameters: {/nodetend/prod/web/drain: "on"}
steps:
  - {at: 1m, refuse-pods: {workload: app}}
  - {at: 5m, put: {/nodetend/prod/web/desired: "3"}}
  - {at: 30m, put: {/nodetend/prod/web/desired: "=3"}}
expect:
  prod/web:
    size: 2/6/20
    lowest-ready: {app: 4}
    ready: {app: 4}
    cordoned: 0
    notice-text: [{code: cut-abandoned, contains: [a workload that lacks some, Deployment default/app has 4 of its 6 pods]}]

about: A second cut waits for the pods that an app lacks, and goes ahead once they are admitted.
run: 45m
groups:
  prod/web: {size: 2/6/20}
workloads:
  app: {group: prod/web, replicas: 6}
parameters: {/nodetend/prod/web/drain: "on"}
steps:
  - {at: 1m, refuse-pods: {workload: app}}
  - {at: 5m, put: {/nodetend/prod/web/desired: "3"}}
  - {at: 30m, put: {/nodetend/prod/web/desired: "=3"}}
  - {at: 35m, admit-pods: {workload: app}}
expect:
  prod/web:
    size: 2/3/20
    ready: {app: 6}
    cordoned: 0

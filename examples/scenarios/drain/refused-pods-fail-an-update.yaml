about: EKS evicts pods whose successors the cluster refuses. The update is reported as failed, and the workload is named.
run: 90m
groups:
  prod/web: {size: 1/2/4, max-unavailable: 2}
workloads:
  api: {group: prod/web, replicas: 2}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/release: latest}
steps:
  - {at: 1m, refuse-pods: {workload: api}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 1/2/4
    ready: {api: 0}
    notice-text: [{code: update-failed, contains: [Deployment default/api has 0 of its 2 pods, denied the request]}]

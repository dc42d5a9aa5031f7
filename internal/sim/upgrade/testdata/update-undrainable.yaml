about: nodetend is shut out of the cluster, so the surplus is not drained. It stays, unless d9e1471 had left it to EKS.
run: 45m
workloads:
  api: {group: prod/web, replicas: 6, budget: 2}
groups:
  prod/web: {size: 1/2/4, zones: 2, max-unavailable: 2}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/drain: "on"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: upgrade}, access: {cluster: prod, state: forbidden}}
expect:
  prod/web:
    release: 1.33.8-20260304
    updates: 1
    lowest: 2
    lowest-ready: {api: 4}
    notices: [Update Started, Update Finished]

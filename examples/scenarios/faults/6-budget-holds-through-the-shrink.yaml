about: Pods take five minutes to start. Their budget holds through the update and the shrink.
run: 4h
groups: {prod/web: {size: 2/4/8}}
workloads: {ingress: {group: prod/web, replicas: 6, budget: 1, startup: 5m}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/drain: 'on'}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 2/4/8
    release: 1.33.8-20260304
    ready: {ingress: 6}
    lowest-ready: {ingress: 5}
    cordoned: 0
    protected: 0
    notices: [Surplus Removed]

about: A group with drain on loses all its parameters in mid-update. Its surplus is drained, or left to EKS.
run: 40m
groups: {prod/web: {size: 2/6/12, max-unavailable: 3}}
workloads: {api: {group: prod/web, replicas: 12, budget: 2}}
parameters: {/nodetend/prod/web/drain: 'on'}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 5m, delete: [/nodetend/prod/web/drain, /nodetend/prod/web/release]}
expect:
  prod/web:
    release: 1.33.8-20260304
    lowest: 6
    ready: {api: 12}
    cordoned: 0
    protected: 0
    any-of:
      - {size: 2/6/12, lowest-ready: {api: 10}, notices: [Surplus Removed]}
      - {notices: [Shrink Skipped], no-notices: [Surplus Removed]}

about: A new release and a new Kubernetes version wait for approval together. Each is asked for once.
run: 22m
groups: {prod/web: {size: 1/1/3, zones: 1}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/approval: required, /nodetend/prod/web/kubernetes: cluster}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304, kubernetes: "1.33"}}
  - {at: 1m, publish: {release: 1.34.4-20260311, kubernetes: "1.34"}}
  - {at: 20m, upgrade-cluster: {cluster: prod, kubernetes: "1.34"}}
expect:
  prod/web: {notice-text: {type: Approval Needed, contains: "approve 20260311", count: 1}}

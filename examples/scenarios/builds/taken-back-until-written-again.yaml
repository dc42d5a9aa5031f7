about: >-
  Someone takes two groups back a version. Both take that version's next release, and only the one whose kubernetes is written again
  follows the control plane.
run: 6h
groups: {prod/web: {size: 1/1/2, release: 1.33.8-20260227}, prod/api: {size: 1/1/2, release: 1.33.8-20260227}}
parameters:
  /nodetend/_defaults/release: latest
  /nodetend/prod/web/kubernetes: cluster
  /nodetend/prod/api/kubernetes: cluster
steps:
  - {at: 1m, publish: {kubernetes: "1.34", ami-type: AL2023_x86_64_STANDARD, release: 1.34.2-20260227}}
  - {at: 10m, upgrade-cluster: {cluster: prod, kubernetes: "1.34"}}
  - {at: 2h, update: {group: prod/web, kubernetes: "1.33", release: 1.33.8-20260227}}
  - {at: 2h, update: {group: prod/api, kubernetes: "1.33", release: 1.33.8-20260227}}
  - {at: 3h, publish: {release: 1.33.8-20260304}}
  - {at: 3h, publish: {release: 1.34.2-20260304}}
  - {at: 5h, put: {/nodetend/prod/api/kubernetes: cluster}}
expect:
  prod/web: {kubernetes: "1.33", release: 1.33.8-20260304, updates: 3}
  prod/api: {kubernetes: "1.34", release: 1.34.2-20260304, updates: 4}

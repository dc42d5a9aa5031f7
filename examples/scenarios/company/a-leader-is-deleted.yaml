about: Production follows its control plane once all of staging has, in another account. A paused group holds it until that is deleted.
run: 2h
sites:
  test:
    groups: {staging/web: {size: 1/1/2}, staging/old: {size: 1/1/2}}
    parameters: {/nodetend/staging/old/paused: "on"}
  live:
    groups: {prod/web: {size: 1/1/2}}
    parameters: {/nodetend/prod/web/after: "test:staging/*", /nodetend/prod/web/soak: 5m}
parameters: {/nodetend/_defaults/enroll: "on", /nodetend/_defaults/kubernetes: cluster}
steps:
  - {at: 1m, publish: {kubernetes: "1.34", ami-type: AL2023_x86_64_STANDARD, release: 1.34.2-20260304}}
  - {at: 2m, upgrade-cluster: {cluster: staging, kubernetes: "1.34"}}
  - {at: 2m, upgrade-cluster: {cluster: prod, kubernetes: "1.34"}}
  - {at: 1h, delete-group: staging/old}
expect:
  "test:staging/web": {kubernetes: "1.34"}
  "live:prod/web": {size: 1/1/2, kubernetes: "1.34", updates: 1, starts-after: 1h}

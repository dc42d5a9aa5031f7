about: >-
  Someone takes a group back a version, and then its control plane. The group stays, and the alarm that fires meanwhile blocks no build.
  Writing kubernetes again while the control plane is on its way back starts nothing.
run: 7h
groups: {prod/web: {size: 1/1/2, release: 1.33.8-20260227}, dr/web: {size: 1/1/2}}
parameters:
  /nodetend/prod/web/kubernetes: cluster
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/alarms: web-5xx
  /nodetend/prod/web/bake: 10m
  /nodetend/prod/web/on-alarm: halt
  /nodetend/dr/web/after: prod/web
steps:
  - {at: 1m, publish: {release: 1.33.8-20260227}}
  - {at: 1m, publish: {kubernetes: "1.34", ami-type: AL2023_x86_64_STANDARD, release: 1.34.2-20260227}}
  - {at: 10m, upgrade-cluster: {cluster: prod, kubernetes: "1.34"}}
  - {at: 2h, update: {group: prod/web, kubernetes: "1.33", release: 1.33.8-20260227}}
  - {at: 2h3m, alarm: {name: web-5xx, state: ALARM}}
  - {at: 2h30m, alarm: {name: web-5xx, state: OK}}
  - {at: 4h, roll-back-cluster: prod}
  - {at: 4h1m, put: {/nodetend/prod/web/kubernetes: cluster}}
  - {at: 5h, put: {/nodetend/dr/web/release: latest}}
expect:
  prod/web:
    kubernetes: "1.33"
    updates: 2
    no-notices: [Alarm After Update]
    notice-text: {code: kubernetes-taken-back, count: 1}
  dr/web: {release: 1.33.8-20260227}

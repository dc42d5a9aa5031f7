about: >-
  Production's control plane jumps two versions, and its Bottlerocket group goes straight there on the release that it has, once staging
  has soaked that version. An alarm afterwards halts, since a version can't be rolled back.
run: 5h
groups:
  staging/web: {size: 1/1/3, ami-type: BOTTLEROCKET_x86_64, release: 1.52.0-29cc92cc}
  prod/web: {size: 1/2/4, ami-type: BOTTLEROCKET_x86_64, release: 1.52.0-29cc92cc}
parameters:
  /nodetend/_defaults/kubernetes: cluster
  /nodetend/_defaults/after: staging/*
  /nodetend/staging/web/enroll: "on"
  /nodetend/prod/web/alarms: web-5xx
  /nodetend/prod/web/on-alarm: rollback
steps:
  - {at: 1m, publish: {kubernetes: "1.35", ami-type: BOTTLEROCKET_x86_64, release: 1.52.0-29cc92cc}}
  - {at: 10m, upgrade-cluster: {cluster: prod, kubernetes: "1.35"}}
  - {at: 1h, upgrade-cluster: {cluster: staging, kubernetes: "1.35"}}
  - {at: 3h, alarm: {name: web-5xx, state: ALARM}}
expect:
  staging/web: {kubernetes: "1.35", updates: 1}
  prod/web:
    size: 1/2/4
    kubernetes: "1.35"
    updates: 1
    starts-after: 2h10m
    notice-text: {type: Alarm After Update, contains: from Kubernetes 1.35, count: 1}

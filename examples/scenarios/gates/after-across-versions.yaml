about: A build that has soaked on Kubernetes 1.34 on ARM counts for 1.33 on x86. A longer soak is not yet over.
run: 150m
groups:
  staging/web: {size: 1/1/2, kubernetes: "1.34", ami-type: AL2023_ARM_64_STANDARD}
  prod/web: {size: 1/1/2}
  prod/db: {size: 1/1/2}
parameters:
  /nodetend/_defaults/enroll: "on"
  /nodetend/_defaults/release: latest
  /nodetend/prod/_defaults/after: staging/web
  /nodetend/prod/db/soak: 3h
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 1m, publish: {release: 1.34.9-20260304}}
expect:
  staging/web: {release: 1.34.9-20260304}
  prod/web: {release: 1.33.8-20260304}
  prod/db: {updates: 0}

about: Each group that can't follow its control plane says so once, and what to do. One that is replaced follows as a new group.
run: 2h
stack: {AllowSelfManaged: "true", AllowReplace: "true"}
groups:
  prod/pinned: {size: 1/1/3, kubernetes: "1.32", release: 1.32.9-20260115}
  prod/al2: {size: 1/1/3, kubernetes: "1.32", ami-type: AL2_x86_64}
  prod/custom: {size: 1/1/3, kubernetes: "1.32", ami-type: CUSTOM}
  prod/own: {size: 1/1/3, kubernetes: "1.32", self-managed: true}
  prod/replaced: {size: 1/1/3, kubernetes: "1.32"}
parameters:
  /nodetend/prod/_defaults/enroll: "on"
  /nodetend/prod/_defaults/kubernetes: cluster
  /nodetend/prod/pinned/release: 1.32.9-20260115
  /nodetend/prod/own/asg: prod-own
  /nodetend/prod/replaced/strategy: replace
  /nodetend/prod/replaced/drain: "on"
steps:
  - {at: 1m, publish: {kubernetes: "1.33", ami-type: AL2023_x86_64_STANDARD, release: 1.33.8-20260304}}
  - {at: 10m, upgrade-cluster: {cluster: prod, kubernetes: "1.33"}}
expect:
  prod/pinned: {writes: 0, notice-text: {code: kubernetes-pinned, count: 1}}
  prod/al2: {writes: 0, notice-text: {code: kubernetes-end-of-life, count: 1}}
  prod/custom: {writes: 0, notice-text: {code: kubernetes-custom-ami, count: 1}}
  prod/own: {writes: 0, notice-text: {code: kubernetes-self-managed, count: 1}}
  prod/replaced: {kubernetes: "1.33", release: 1.33.8-20260304, replacements: 1}

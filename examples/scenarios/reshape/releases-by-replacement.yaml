about: A group with the longest name that EKS takes is replaced for two releases running.
run: 2h
stack: {AllowReplace: "true"}
groups:
  prod/a-node-group-whose-name-has-all-the-63-characters-that-eks-take: {size: 1/3/6}
parameters:
  /nodetend/_defaults/drain: "on"
  /nodetend/_defaults/release: latest
  /nodetend/prod/a-node-group-whose-name-has-all-the-63-characters-that-eks-take/strategy: replace
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 1h, publish: {release: 1.33.8-20260311}}
expect:
  prod/a-node-group-whose-name-has-all-the-63-characters-that-eks-take: {size: 1/3/6, release: 1.33.8-20260311, replacements: 2, updates: 0, lowest: 3}

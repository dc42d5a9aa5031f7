about: With strategy=replace, each new image gets a new node group.
run: 110m
stack: {AllowLaunchTemplates: "true", AllowReplace: "true", NodeRoleArns: "arn:aws:iam::111122223333:role/eks-node"}
images: [{id: ami-0000000000000000a, name: eks-node-1.33-v1}]
groups: {prod/web: {size: 1/2/4, image: ami-0000000000000000a}}
parameters:
  /nodetend/prod/_defaults/enroll: "on"
  /nodetend/prod/_defaults/release: latest
  /nodetend/prod/_defaults/image-source: "self/eks-node-{kubernetes}-*"
  /nodetend/prod/web/strategy: replace
  /nodetend/prod/web/drain: "on"
steps:
  - {at: 1m, image: {id: ami-0000000000000000b, name: eks-node-1.33-v2}}
  - {at: 55m, image: {id: ami-0000000000000000c, name: eks-node-1.33-v3}}
expect:
  prod/web: {size: 1/2/4, image: ami-0000000000000000c, replacements: 2, updates: 0}

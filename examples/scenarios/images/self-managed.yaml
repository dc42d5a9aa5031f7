about: A self-managed group is recycled onto each new image of its source.
run: 100m
stack: {AllowLaunchTemplates: "true", AllowSelfManaged: "true", NodeRoleArns: "arn:aws:iam::111122223333:role/eks-node"}
images: [{id: ami-0000000000000000a, name: eks-node-1.33-v1}]
groups: {prod/workers: {size: 1/2/4, self-managed: true, launch-template: with-type, image: ami-0000000000000000a}}
parameters:
  /nodetend/prod/_defaults/enroll: "on"
  /nodetend/prod/_defaults/release: latest
  /nodetend/prod/_defaults/image-source: "self/eks-node-{kubernetes}-*"
  /nodetend/prod/workers/asg: prod-workers
  /nodetend/prod/workers/drain: "on"
steps:
  - {at: 1m, image: {id: ami-0000000000000000b, name: eks-node-1.33-v2}}
  - {at: 50m, image: {id: ami-0000000000000000c, name: eks-node-1.33-v3}}
expect:
  prod/workers: {size: 1/2/4, image: ami-0000000000000000c, replacements: 2, template-versions: 3}

about: With min-age, a group takes the newest image that is old enough, and never one that is deprecated while it ages.
run: 110m
stack: {AllowLaunchTemplates: "true"}
images:
  - {id: ami-0000000000000000a, name: eks-node-1.33-v1}
  - {id: ami-0000000000000000b, name: eks-node-1.33-v2, age: 5d}
  - {id: ami-0000000000000000c, name: eks-node-1.33-v3, age: 2d23h, deprecated-in: 59m}
  - {id: ami-0000000000000000d, name: eks-node-1.33-v4, age: 1d}
groups: {prod/web: {size: 1/1/3, image: ami-0000000000000000a}}
parameters:
  /nodetend/prod/_defaults/enroll: "on"
  /nodetend/prod/_defaults/release: latest
  /nodetend/prod/_defaults/image-source: "self/eks-node-{kubernetes}-*"
  /nodetend/prod/web/min-age: 3d
expect:
  prod/web: {image: ami-0000000000000000b, updates: 1}

about: With kubernetes=cluster, a group waits for an image of the cluster's new version, and then stays with that version's series.
run: 110m
stack: {AllowLaunchTemplates: "true"}
images: [{id: ami-0000000000000000a, name: eks-node-1.33-v1}]
groups: {prod/web: {size: 1/1/3, image: ami-0000000000000000a}}
parameters:
  /nodetend/prod/_defaults/enroll: "on"
  /nodetend/prod/_defaults/release: latest
  /nodetend/prod/_defaults/image-source: "self/eks-node-{kubernetes}-*"
  /nodetend/prod/web/kubernetes: cluster
steps:
  - {at: 1m, upgrade-cluster: {cluster: prod, kubernetes: "1.34"}}
  - {at: 20m, image: {id: ami-0000000000000000b, name: eks-node-1.34-v1}}
  - {at: 60m, image: {id: ami-0000000000000000c, name: eks-node-1.34-v2}}
  - {at: 61m, image: {id: ami-0000000000000000d, name: eks-node-1.33-v3}}
expect:
  prod/web: {image: ami-0000000000000000c, updates: 2, starts-after: 20m}

about: Newer images that are pending, disabled, deprecated, not allowed, for ARM or someone else's are passed over. A shared one has no event.
run: 1h
stack: {AllowLaunchTemplates: "true"}
images: [{id: ami-0000000000000000a, name: eks-node-1.33-v1, owner: "999988887777"}]
groups: {prod/web: {size: 1/1/3, image: ami-0000000000000000a}}
parameters:
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/image-source: "999988887777/eks-node-{kubernetes}-*"
steps:
  - {at: 1m, image: {id: ami-0000000000000000b, name: eks-node-1.33-v2, owner: "999988887777"}}
  - {at: 2m, image: {id: ami-00000001, name: eks-node-1.33-v3, owner: "999988887777", state: pending}}
  - {at: 2m, image: {id: ami-00000002, name: eks-node-1.33-v4, owner: "999988887777", state: disabled}}
  - {at: 2m, image: {id: ami-00000003, name: eks-node-1.33-v5, owner: "999988887777", deprecated-in: 0s}}
  - {at: 2m, image: {id: ami-00000004, name: eks-node-1.33-v6, owner: "999988887777", not-allowed: true}}
  - {at: 2m, image: {id: ami-00000005, name: eks-node-1.33-v7, owner: "999988887777", architecture: arm64}}
  - {at: 2m, image: {id: ami-00000006, name: eks-node-1.33-v8, owner: "555566667777"}}
  - {at: 2m, image: {id: ami-00000007, name: eks-node-1.34-v9, owner: "999988887777"}}
expect:
  prod/web: {image: ami-0000000000000000b, updates: 1, starts-after: 10m}

about: A pin names an image by its id, by its name or by its build's tag, and the newest is left alone.
run: 100m
stack: {AllowLaunchTemplates: "true"}
images:
  - {id: ami-0000000000000000a, name: eks-node-1.33-v1}
  - {id: ami-0000000000000000b, name: eks-node-1.33-v2}
  - {id: ami-0000000000000000c, name: eks-node-1.33-v3, tags: {"nodetend:build": golden-42}}
  - {id: ami-0000000000000000d, name: eks-node-1.33-v4}
groups:
  prod/id: {size: 1/1/3, image: ami-0000000000000000a}
  prod/name: {size: 1/1/3, image: ami-0000000000000000a}
  prod/tag: {size: 1/1/3, image: ami-0000000000000000a}
parameters:
  /nodetend/prod/_defaults/image-source: "self/eks-node-{kubernetes}-*"
steps:
  - {at: 1m, put: {/nodetend/prod/id/release: ami-0000000000000000b, /nodetend/prod/name/release: eks-node-1.33-v2, /nodetend/prod/tag/release: Golden-42}}
expect:
  prod/id: {image: ami-0000000000000000b, updates: 1}
  prod/name: {image: ami-0000000000000000b, updates: 1}
  prod/tag: {image: ami-0000000000000000c, updates: 1}

about: A cluster to which Terraform adds groups, a cluster whose groups exist, and later an image, a release and an upgrade.
run: 30d
stack: {AllowLaunchTemplates: "true"}
images: [{id: ami-0000000000000000a, name: eks-node-1.33-v1}]
groups:
  prod/system: {size: 1/1/2}
  staging/web: {size: 1/2/6, real-name: web-20260302090000}
  staging/batch: {size: 2/3/5}
steps:
  - {at: 2h, image: {id: ami-0000000000000000b, name: eks-node-1.33-v2}}
  - {at: 3h, publish: {release: 1.33.8-20260304}}
  - {at: 6h, publish: {release: 1.34.4-20260304, kubernetes: "1.34"}}
  - {at: 6h, upgrade-cluster: {cluster: prod, kubernetes: "1.34"}}

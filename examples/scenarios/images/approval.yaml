about: An image waits until its build is approved.
run: 80m
stack: {AllowLaunchTemplates: "true"}
images: [{id: ami-0000000000000000a, name: eks-node-1.33-v1}]
groups: {prod/web: {size: 1/1/3, image: ami-0000000000000000a}}
parameters:
  /nodetend/prod/_defaults/enroll: "on"
  /nodetend/prod/_defaults/release: latest
  /nodetend/prod/_defaults/image-source: "self/eks-node-{kubernetes}-*"
  /nodetend/prod/web/approval: required
steps:
  - {at: 1m, image: {id: ami-0000000000000000b, name: eks-node-1.33-v2}}
  - {at: 40m, put: {/nodetend/prod/web/approved: eks-node-1.33-v2}}
expect:
  prod/web: {image: ami-0000000000000000b, updates: 1, starts-after: 40m, notices: [Approval Needed]}

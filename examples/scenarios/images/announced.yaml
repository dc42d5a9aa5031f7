about: Each new image of a source is announced once, by its id. So is a parameter that goes back. Images that can't be used are no news.
run: 50m
stack: {AllowLaunchTemplates: "true", ImageParameterArns: "arn:aws:ssm:us-east-1:111122223333:parameter/images/*"}
images: [{id: ami-0000000000000000a, name: eks-node-1.33-v1, parameter: /images/eks-1.33-x86_64}]
groups:
  prod/web: {size: 1/1/3, image: ami-0000000000000000a}
  prod/api: {size: 1/1/3, image: ami-0000000000000000a}
parameters:
  /nodetend/prod/_defaults/enroll: "on"
  /nodetend/prod/web/image-source: "ssm:/images/eks-{kubernetes}-{arch}"
  /nodetend/prod/api/image-source: "self/eks-node-{kubernetes}-*"
steps:
  - {at: 1m, image: {id: ami-0000000000000000b, name: eks-node-1.33-v2, parameter: /images/eks-1.33-x86_64}}
  - {at: 5m, image: {id: ami-0000000000000000c, name: eks-node-1.33-v3-arm, architecture: arm64}}
  - {at: 6m, image: {id: ami-0000000000000000d, name: eks-node-1.33-v3, owner: "999988887777"}}
  - {at: 7m, image: {id: ami-0000000000000000e, name: eks-node-1.33-v4, state: pending}}
  - {at: 20m, put: {/images/eks-1.33-x86_64: ami-0000000000000000a}}
expect:
  prod/web:
    updates: 0
    notice-text:
      - {code: release-published, count: 3}
      - {code: release-published, contains: [/images/eks-1.33-x86_64, ami-0000000000000000b, eks-node-1.33-v2], count: 1}
      - {code: release-published, contains: [self/eks-node-1.33-*, ami-0000000000000000b], count: 1}
      - {code: release-published, contains: [ami-0000000000000000a, ami-0000000000000000b], count: 1}

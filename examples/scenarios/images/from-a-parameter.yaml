about: Groups follow a parameter, first as text and then as Image Builder writes it. One of them is given the source later.
run: 100m
stack: {AllowLaunchTemplates: "true", ImageParameterArns: "arn:aws:ssm:us-east-1:111122223333:parameter/images/*"}
images: [{id: ami-0000000000000000a, name: eks-node-1.33-v1, parameter: /images/eks-1.33-x86_64}, {id: ami-0000000000000000d, name: other-1, parameter: /images/other}]
groups:
  prod/web: {size: 1/1/3, image: ami-0000000000000000a}
  prod/api: {size: 1/1/3, image: ami-0000000000000000a}
  prod/plain: {size: 1/1/3}
parameters:
  /nodetend/prod/web/release: latest
  /nodetend/prod/plain/release: latest
  /nodetend/prod/_defaults/image-source: "ssm:/images/eks-{kubernetes}-{arch}"
steps:
  - {at: 1m, image: {id: ami-0000000000000000b, name: eks-node-1.33-v2}}
  - {at: 2m, put: {/images/eks-1.33-x86_64: "ami-0000000000000000b\n"}}
  - {at: 32m, put: {/nodetend/prod/api/image-source: "ssm:/images/other", /nodetend/prod/api/release: latest}}
  - {at: 60m, image: {id: ami-0000000000000000c, name: eks-node-1.33-v3, parameter: /images/eks-1.33-x86_64, image-builder: true}}
expect:
  prod/web: {image: ami-0000000000000000c, updates: 2, template-versions: 3}
  prod/api: {image: ami-0000000000000000d, updates: 1}
  prod/plain: {updates: 0, no-notices: [Setting Rejected]}

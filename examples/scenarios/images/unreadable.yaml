about: A source that is missing, deleted, holds no id or matches nothing holds only its own group. After a day, a notice says why.
run: 25h
stack: {SweepMinutes: 30, AllowLaunchTemplates: "true", ImageParameterArns: "arn:aws:ssm:us-east-1:111122223333:parameter/images/*"}
images: [{id: ami-0000000000000000a, name: eks-node-1.33-v1, parameter: /images/deleted}]
groups:
  prod/missing: {size: 1/1/3, image: ami-0000000000000000a}
  prod/garbled: {size: 1/1/3, image: ami-0000000000000000a}
  prod/unmatched: {size: 1/1/3, image: ami-0000000000000000a}
  prod/deleted: {size: 1/1/3, image: ami-0000000000000000a}
  prod/web: {size: 1/1/3, image: ami-0000000000000000a}
parameters:
  /nodetend/prod/_defaults/enroll: "on"
  /nodetend/prod/_defaults/release: latest
  /nodetend/prod/_defaults/image-source: "self/eks-node-{kubernetes}-*"
  /images/garbled: latest
  /nodetend/prod/missing/image-source: "ssm:/images/missing"
  /nodetend/prod/garbled/image-source: "ssm:/images/garbled"
  /nodetend/prod/unmatched/image-source: "self/eks-nod-*"
  /nodetend/prod/deleted/image-source: "ssm:/images/deleted"
steps:
  - {at: 1m, image: {id: ami-0000000000000000b, name: eks-node-1.33-v2}}
  - {at: 2m, put: {/nodetend/prod/missing/min: 2}}
  - {at: 3m, delete: /images/deleted}
expect:
  prod/missing: {size: 2/2/3, updates: 0, no-notices: [Step Failed], notice-text: {code: held-long, contains: /images/missing, count: 1}}
  prod/garbled: {updates: 0, notice-text: {code: held-long, contains: /images/garbled, count: 1}}
  prod/unmatched: {updates: 0, notice-text: {code: held-long, contains: self/eks-nod-*, count: 1}}
  prod/deleted: {updates: 0, notice-text: {code: held-long, contains: /images/deleted, count: 1}}
  prod/web: {image: ami-0000000000000000b}

about: A setting that does not suit the kind of group is rejected with the way that would.
stack: {AllowLaunchTemplates: "true", AllowSelfManaged: "true", AllowReplace: "true"}
groups:
  prod/plain: {size: 1/2/4}
  prod/eks-ami: {size: 1/2/4, launch-template: with-type}
  prod/two-types: {size: 1/2/4, launch-template: with-type}
  prod/arm: {size: 1/2/4, launch-template: with-type, ami-type: AL2023_ARM_64_STANDARD}
  prod/undrained: {size: 1/2/4}
  prod/classic: {size: 1/2/4, self-managed: true}
  prod/own: {size: 1/2/4, self-managed: true, launch-template: with-type}
  prod/twice: {size: 1/2/4, self-managed: true}
  prod/typo: {size: 1/2/4, self-managed: true}
parameters:
  /nodetend/_defaults/drain: "on"
  /nodetend/prod/undrained/drain: "off"
  /nodetend/prod/undrained/strategy: replace
  /nodetend/prod/classic/asg: prod-classic
  /nodetend/prod/own/asg: prod-own
  /nodetend/prod/twice/asg: prod-twice
  /nodetend/prod/typo/asg: prod-tpyo
steps:
  - at: 1m
    put:
      /nodetend/prod/plain/instance-type: m6i.large
      /nodetend/prod/eks-ami/image: ami-0a1b2c3d4e5f60718
      /nodetend/prod/two-types/instance-type: m6i.large, m6a.large
      /nodetend/prod/arm/instance-type: m6i.large
      /nodetend/prod/undrained/instance-type: m6i.large
      /nodetend/prod/classic/instance-type: m6i.large
      /nodetend/prod/own/strategy: replace
      /nodetend/prod/again/asg: prod-twice
      /nodetend/prod/twice/max: "9"
expect:
  prod/plain: {writes: 0, notice-text: [{code: setting-rejected, contains: expected strategy to be replace}]}
  prod/eks-ami: {writes: 0, notice-text: [{code: setting-rejected, contains: expected release}]}
  prod/two-types: {writes: 0, notice-text: [{code: setting-rejected, contains: expected just one}]}
  prod/arm: {writes: 0, notice-text: [{code: setting-rejected, contains: expected the same architecture}]}
  prod/undrained: {writes: 0, notice-text: [{code: setting-rejected, contains: expected drain to be on}]}
  prod/classic: {writes: 0, notice-text: [{code: setting-rejected, contains: expected a launch template}]}
  prod/own: {writes: 0, notice-text: [{code: setting-rejected, contains: expected no strategy}]}
  prod/twice: {writes: 0, notice-text: [{code: setting-rejected, contains: also the asg of again}]}
  prod/typo: {writes: 0, notice-text: [{code: setting-rejected, contains: no such Auto Scaling group}]}

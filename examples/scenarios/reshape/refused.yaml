about: What cannot be reshaped safely is rejected before any write.
stack: {AllowLaunchTemplates: "true", AllowSelfManaged: "true", AllowReplace: "true"}
groups:
  prod/arm: {size: 1/2/4, launch-template: with-type}
  prod/owned: {size: 1/2/4, cloudformation: true}
  prod/weighted: {size: 1/2/4, self-managed: true, launch-template: with-type, mixed-instances: weighted}
  prod/foreign: {size: 1/2/4, self-managed: true, cluster-tag: staging}
parameters:
  /nodetend/_defaults/drain: "on"
  /nodetend/prod/owned/strategy: replace
  /nodetend/prod/weighted/asg: prod-weighted
  /nodetend/prod/foreign/asg: prod-foreign
steps:
  - at: 1m
    put:
      /nodetend/prod/arm/instance-type: m7g.large
      /nodetend/prod/owned/instance-type: m6i.large
      /nodetend/prod/weighted/max: "9"
      /nodetend/prod/foreign/max: "9"
expect:
  prod/arm: {writes: 0, notices: [Setting Rejected]}
  prod/owned: {writes: 0, notices: [Setting Rejected]}
  prod/weighted: {writes: 0, notices: [Setting Rejected]}
  prod/foreign: {writes: 0, notices: [Setting Rejected]}

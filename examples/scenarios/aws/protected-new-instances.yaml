about: A group that protects its new instances could never lose a batch, so it is not recycled.
stack: {AllowSelfManaged: "true", AllowLaunchTemplates: "true"}
groups:
  prod/own: {size: 1/3/6, self-managed: true, launch-template: with-type, protects-new-instances: true}
parameters: {/nodetend/prod/own/asg: prod-own, /nodetend/prod/own/drain: "on"}
steps: [{at: 1m, put: {/nodetend/prod/own/instance-type: m6i.large}}]
expect:
  prod/own: {size: 1/3/6, nodes: 3, protected: 3, writes: 0, notice-text: [{code: protects-new-instances}]}

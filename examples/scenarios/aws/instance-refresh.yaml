about: A recycle waits for someone's instance refresh to end.
run: 2h
stack: {AllowSelfManaged: "true", AllowLaunchTemplates: "true"}
groups:
  prod/own: {size: 1/3/6, self-managed: true, launch-template: with-type}
parameters: {/nodetend/prod/own/asg: prod-own, /nodetend/prod/own/drain: "on"}
steps:
  - {at: 0s, refresh-instances: prod/own}
  - {at: 3m, put: {/nodetend/prod/own/instance-type: m6i.large}}
expect:
  prod/own: {size: 1/3/6, nodes: 3, instance-type: m6i.large, replacements: 1, notice-text: [{code: instance-refresh}]}

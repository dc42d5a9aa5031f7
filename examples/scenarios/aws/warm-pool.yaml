about: A warm pool would bring old instances back, so it holds a recycle. EKS renews a managed group's pool, and that update goes ahead.
run: 90m
stack: {AllowSelfManaged: "true", AllowLaunchTemplates: "true"}
groups:
  prod/own: {size: 1/3/6, self-managed: true, launch-template: with-type, warm-pool: 2}
  test/web: {size: 1/3/6, warm-pool: 2}
parameters: {/nodetend/prod/own/asg: prod-own, /nodetend/prod/own/drain: "on", /nodetend/test/web/release: latest}
steps:
  - {at: 1m, put: {/nodetend/prod/own/instance-type: m6i.large}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/own: {size: 1/3/6, nodes: 3, writes: 0, notice-text: [{code: warm-pool}]}
  test/web: {size: 1/3/6, nodes: 3, release: 1.33.8-20260304, updates: 1, no-notices: [Update Blocked]}

about: With the stack's defaults, each way of reshaping is rejected with the parameter that it needs.
groups:
  prod/web: {size: 1/2/4, launch-template: with-type}
  prod/api: {size: 1/2/4}
  prod/own: {size: 1/2/4, self-managed: true}
parameters: {/nodetend/_defaults/drain: "on"}
steps:
  - at: 1m
    put:
      /nodetend/prod/web/instance-type: m6i.large
      /nodetend/prod/api/strategy: replace
      /nodetend/prod/api/instance-type: m6i.large
      /nodetend/prod/own/asg: prod-own
expect:
  prod/web: {writes: 0, notice-text: [{code: setting-rejected, contains: AllowLaunchTemplates}]}
  prod/api: {writes: 0, notice-text: [{code: setting-rejected, contains: AllowReplace}]}
  prod/own: {writes: 0, notice-text: [{code: setting-rejected, contains: AllowSelfManaged}]}

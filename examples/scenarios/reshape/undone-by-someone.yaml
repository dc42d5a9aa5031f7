about: A type that someone else takes back is reported, and not put back.
run: 2h
stack: {AllowSelfManaged: "true", AllowLaunchTemplates: "true"}
groups:
  prod/web: {size: 1/2/4, zones: 1, self-managed: true, launch-template: with-type}
parameters: {/nodetend/prod/web/asg: prod-web, /nodetend/prod/web/drain: "on"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 1h, edit-template: {group: prod/web, instance-type: m5.large}}
expect:
  prod/web: {template-versions: 3, replacements: 1, notice-text: [{code: shape-changed}]}

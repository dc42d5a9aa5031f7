about: A batch whose nodes never come is taken back, and no old node goes.
stack: {AllowSelfManaged: "true"}
groups:
  prod/web: {size: 1/3/3, self-managed: true, launch-template: with-type}
parameters: {/nodetend/prod/web/asg: prod-web, /nodetend/prod/web/drain: "on", /nodetend/prod/web/recycle: "on"}
steps:
  - {at: 0s, fail-launches: {group: prod/web}}
  - {at: 1m, edit-template: {group: prod/web, instance-type: m6i.large}}
expect:
  prod/web:
    size: 1/3/3
    instance-type: m5.large
    lowest: 3
    notice-text: [{code: try-failed, contains: [not yet in service, vCPU, 3 outdated nodes]}]

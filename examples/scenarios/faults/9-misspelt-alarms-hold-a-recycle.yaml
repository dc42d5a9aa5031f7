about: A misspelt alarms is written in mid-recycle. It holds the next batch, undoes nothing and costs no try.
run: 40m
stack: {AllowSelfManaged: "true", AllowLaunchTemplates: "true"}
groups: {prod/web: {size: 2/3/6, self-managed: true, launch-template: with-type}}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/asg: prod-web}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 2m, put: {/nodetend/prod/web/alarm: web-5xx}}
  - {at: 12m, delete: /nodetend/prod/web/alarm}
expect:
  prod/web: {size: 2/3/6, instance-type: m6i.large, notices: [Update Blocked, Update Finished], no-notices: [Update Failed]}

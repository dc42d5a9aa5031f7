about: The alarm fires half-way through a recycle. The nodes that were replaced go back too, and the recycle is not tried again.
run: 4h
stack: {AllowLaunchTemplates: "true", AllowSelfManaged: "true"}
groups:
  prod/web: {size: 1/4/8, zones: 1, self-managed: true, launch-template: with-type}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters:
  /nodetend/prod/web/asg: prod-web
  /nodetend/prod/web/drain: "on"
  /nodetend/prod/web/alarms: web-5xx
  /nodetend/prod/web/on-alarm: rollback
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 8m, alarm: {name: web-5xx, state: ALARM}}
  - {at: 1h, alarm: {name: web-5xx, state: OK}}
expect:
  prod/web:
    size: 1/4/8
    instance-type: m5.large
    lowest-ready: {api: 3}
    notice-text: [{type: Alarm After Update, contains: during, count: 1}, {type: Rolled Back, contains: m5.large, count: 1}]

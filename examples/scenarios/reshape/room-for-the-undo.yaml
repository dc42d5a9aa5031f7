about: Waiting pods fill a twin, so that neither group can be drained. An edit gives the old group room, and the twin goes.
run: 2h
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/2/6, zones: 1}
workloads:
  api: {group: prod/web, replicas: 5, cpu: 600m, budget: 1}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace}
steps:
  - {at: 0s, autoscaler: {group: prod/web, add: -1}}
  - {at: 3m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 30m, put: {/nodetend/prod/web/min: "2"}}
expect:
  prod/web:
    size: 2/2/6
    instance-type: m6i.large
    replacements: 2
    ready: {api: 5}
    notice-text: [{code: undo-not-drained, contains: can't be removed}, {code: scaled, contains: 1/1/6 to 2/2/6}]

about: Nodes that the autoscaler adds just as the twin is ordered are added to the twin too.
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/3/6}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 1m8s, autoscaler: {group: prod/web, add: 2}}
expect:
  prod/web: {size: 1/5/6, instance-type: m6i.large, replacements: 1, lowest: 3}

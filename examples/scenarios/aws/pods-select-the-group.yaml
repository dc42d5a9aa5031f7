about: Pods that select their group's name could never move to a twin, so none is made. A selector on a label of your own is no obstacle.
run: 90m
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/3/6}
  test/web: {size: 1/3/6, labels: {pool: web}}
workloads:
  by-name: {group: prod/web, replicas: 3, node-selector: {eks.amazonaws.com/nodegroup: web}}
  by-pool: {group: test/web, replicas: 3, budget: 1, node-selector: {pool: web}}
parameters: {/nodetend/_defaults/drain: "on", /nodetend/prod/web/strategy: replace, /nodetend/test/web/strategy: replace}
steps: [{at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large, /nodetend/test/web/instance-type: m6i.large}}]
expect:
  prod/web: {writes: 0, lowest-ready: {by-name: 3}, notice-text: [{code: drain, contains: [by-name, eks.amazonaws.com/nodegroup]}]}
  test/web: {size: 1/3/6, instance-type: m6i.large, replacements: 1, ready: {by-pool: 3}, lowest-ready: {by-pool: 2}}

about: A self-managed group's nodes are recycled in one batch, inside the budget.
run: 20m
stack: {AllowSelfManaged: "true", AllowLaunchTemplates: "true"}
groups: {prod/own: {size: 3/9/12, self-managed: true, launch-template: with-type}}
workloads: {api: {group: prod/own, replicas: 18, budget: 6}}
parameters: {/nodetend/prod/own/asg: prod-own, /nodetend/prod/own/drain: "on", /nodetend/prod/_defaults/pace: fast}
steps: [{at: 1m, put: {/nodetend/prod/own/instance-type: m6i.large}}]
expect:
  prod/own:
    size: 3/9/12
    instance-type: m6i.large
    highest: 18
    lowest-ready: {api: 12}
    notices: [Update Finished]
    notice-text: [{code: update-started, contains: 9 nodes at a time}]

about: A raise goes at once to the group that is taking over.
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/3/6}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 2m, put: {/nodetend/prod/web/min: "5"}}
expect:
  prod/web: {size: 5/5/6, instance-type: m6i.large, replacements: 1, notices: [Scaled], no-notices: [Edit Waiting]}

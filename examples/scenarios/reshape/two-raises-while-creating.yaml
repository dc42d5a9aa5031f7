about: >-
  One raise comes while EKS is creating the new group, and another just as that is there. The new group gets both.
run: 20m
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/3/6}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 2m, put: {/nodetend/prod/web/min: '2'}}
  - {at: 4m10s, put: {/nodetend/prod/web/max: '9'}}
expect:
  prod/web: {size: 2/3/9, instance-type: m6i.large, replacements: 1}

about: >-
  Someone raises the old group's max and then deletes that group, both while EKS is still creating the new one. The new one gets the max.
run: 20m
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/3/6}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 1m20s, resize: {group: prod/web, max: 9}}
  - {at: 2m30s, delete-group: prod/web}
expect:
  prod/web: {size: 1/3/9, instance-type: m6i.large}

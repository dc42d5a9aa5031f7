about: EKS refuses a max-unavailable above a group's max. A fleet default of 3 is lowered to fit, and so is the count that a twin inherits.
run: 2h
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/1/2}
  test/api: {size: 1/2/2, max-unavailable: 4}
parameters:
  /nodetend/prod/_defaults/max-unavailable: "3"
  /nodetend/prod/web/release: latest
  /nodetend/test/api/strategy: replace
  /nodetend/test/api/drain: "on"
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/test/api/instance-type: m6i.large}}
expect:
  prod/web: {size: 1/1/2, release: 1.33.8-20260304, max-unavailable: 2, updates: 1, no-notices: [Update Failed, Setting Rejected]}
  test/api: {size: 1/2/2, instance-type: m6i.large, max-unavailable: 2, replacements: 1, no-notices: [Update Failed, Setting Rejected]}

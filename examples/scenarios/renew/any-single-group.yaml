about: A self-managed group and one with strategy=replace are recycled too, and neither needs a further right.
run: 40m
stack: {AllowSelfManaged: "true"}
groups:
  prod/own: {size: 1/2/4, zones: 1, self-managed: true, launch-template: with-type, template-version: $Latest}
  prod/web: {size: 1/2/4, zones: 1}
parameters:
  /nodetend/_defaults/drain: "on"
  /nodetend/prod/own/asg: prod-own
  /nodetend/prod/web/strategy: replace
steps:
  - {at: 1m, put: {/nodetend/prod/own/restart: all, /nodetend/prod/web/restart: all}}
expect:
  prod/own: {size: 1/2/4, replaced: 2, outcomes: [Successful], highest: 3}
  prod/web: {size: 1/2/4, replaced: 2, outcomes: [Successful], highest: 3}

about: A node that must stay holds a replacement and a recycle before anything is written.
stack: {AllowReplace: "true", AllowSelfManaged: "true"}
groups:
  prod/web: {size: 1/3/6}
  prod/own: {size: 1/3/6, self-managed: true}
workloads:
  job: {group: prod/web, safe-to-evict: false}
parameters:
  /nodetend/_defaults/drain: "on"
  /nodetend/prod/web/strategy: replace
  /nodetend/prod/own/asg: prod-own
  /nodetend/prod/own/recycle: "on"
steps:
  - {at: 0s, disable-scale-down: {group: prod/own, nodes: 1}}
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 1m, edit-template: {group: prod/own, instance-type: m6i.large}}
expect:
  prod/web: {writes: 0, notice-text: [{code: drain, contains: safe-to-evict=false}]}
  prod/own: {writes: 0, notice-text: [{code: drain, contains: scale-down-disabled}]}

about: An image and a type go back once, by EKS, by a recycle and by a replacement, although their settings still ask for the new ones.
run: 5h
stack: {AllowLaunchTemplates: "true", AllowSelfManaged: "true", AllowReplace: "true"}
images: [{id: ami-0bbbbbbbbbbbbbbbb}]
groups:
  a/web: {size: 1/1/3, zones: 1, image: ami-0aaaaaaaaaaaaaaaa}
  b/web: {size: 1/2/4, zones: 1, self-managed: true, launch-template: with-type}
  c/web: {size: 1/1/3, zones: 1}
parameters:
  /nodetend/_defaults/on-alarm: rollback
  /nodetend/_defaults/alarms: web-5xx
  /nodetend/_defaults/drain: "on"
  /nodetend/b/web/asg: b-web
  /nodetend/c/web/strategy: replace
steps:
  - at: 1m
    put: {/nodetend/a/web/image: ami-0bbbbbbbbbbbbbbbb, /nodetend/b/web/instance-type: m6i.large, /nodetend/c/web/instance-type: m6i.large}
  - {at: 45m, alarm: {name: web-5xx, state: ALARM}}
  - {at: 2h, alarm: {name: web-5xx, state: OK}}
expect:
  a/web: {image: ami-0aaaaaaaaaaaaaaaa, updates: 2, notices: [Rolled Back], no-notices: [Drift Detected]}
  b/web: {size: 1/2/4, instance-type: m5.large, replacements: 2, notices: [Rolled Back], no-notices: [Drift Detected]}
  c/web: {instance-type: m5.large, replacements: 2, notices: [Rolled Back], no-notices: [Drift Detected]}

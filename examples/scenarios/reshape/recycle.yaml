about: Self-managed groups of each kind shed the instances that someone's edit left behind.
run: 2h
stack: {AllowSelfManaged: "true"}
groups:
  prod/latest: {size: 1/2/4, zones: 1, self-managed: true, launch-template: with-type, template-version: $Latest}
  prod/default: {size: 1/2/4, zones: 1, self-managed: true, launch-template: with-type, template-version: $Default}
  prod/mixed: {size: 1/2/4, zones: 1, self-managed: true, launch-template: without-type}
  prod/classic: {size: 1/2/4, zones: 1, self-managed: true}
workloads:
  api: {group: prod/latest, replicas: 4, budget: 1}
parameters:
  /nodetend/_defaults/drain: "on"
  /nodetend/_defaults/recycle: "on"
  /nodetend/prod/latest/asg: prod-latest
  /nodetend/prod/default/asg: prod-default
  /nodetend/prod/mixed/asg: prod-mixed
  /nodetend/prod/classic/asg: prod-classic
steps:
  - {at: 1m, edit-template: {group: prod/latest, instance-type: m6i.large}}
  - {at: 1m, edit-template: {group: prod/default, instance-type: m6i.large}}
  - {at: 1m, edit-template: {group: prod/mixed, instance-type: m6i.large}}
  - {at: 1m, edit-template: {group: prod/classic, instance-type: m6i.large}}
expect:
  prod/latest: {size: 1/2/4, instance-type: m6i.large, lowest: 2, replacements: 1, lowest-ready: {api: 3}}
  prod/default: {size: 1/2/4, instance-type: m6i.large, lowest: 2}
  prod/mixed: {size: 1/2/4, instance-type: m6i.large, lowest: 2}
  prod/classic: {size: 1/2/4, instance-type: m6i.large, lowest: 2}

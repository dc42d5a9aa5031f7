about: A self-managed group runs a listed image, and nodetend may not drain it. A notice says so.
run: 4h
stack: {AllowLaunchTemplates: 'true', AllowSelfManaged: 'true', AllowReplace: 'true'}
images: [{id: ami-0aaaaaaaaaaaaaaa1, name: golden-1}, {id: ami-0bbbbbbbbbbbbbbb2, name: golden-2}, {id: ami-0ccccccccccccccc3, name: golden-3}]
groups:
  prod/own: {size: 1/4/8, zones: 1, self-managed: true, image: ami-0aaaaaaaaaaaaaaa1, launch-template: with-type}
parameters:
  /nodetend/prod/own/asg: prod-own
steps:
  - {at: 5m, edit-template: {group: prod/own, image: ami-0bbbbbbbbbbbbbbb2}}
  - {at: 10m, refresh-instances: prod/own}
  - {at: 2h, put: {/nodetend/_defaults/rollback: 'ami-0bbbbbbbbbbbbbbb2'}}
expect: {prod/own: {notices: [Update Blocked]}}

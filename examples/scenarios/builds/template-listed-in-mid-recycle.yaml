about: Someone gives the launch template an image, which is listed in rollback in mid-recycle. Template and nodes go back.
run: 4h
stack: {AllowLaunchTemplates: 'true', AllowSelfManaged: 'true', AllowReplace: 'true'}
images: [{id: ami-0aaaaaaaaaaaaaaa1, name: golden-1}, {id: ami-0bbbbbbbbbbbbbbb2, name: golden-2}, {id: ami-0ccccccccccccccc3, name: golden-3}]
groups:
  prod/own: {size: 1/4/8, zones: 1, self-managed: true, image: ami-0aaaaaaaaaaaaaaa1, launch-template: with-type}
parameters:
  /nodetend/prod/own/asg: prod-own
  /nodetend/prod/own/drain: 'on'
  /nodetend/prod/own/recycle: 'on'
steps:
  - {at: 5m, edit-template: {group: prod/own, image: ami-0bbbbbbbbbbbbbbb2}}
  - {at: 9m, put: {/nodetend/_defaults/rollback: 'ami-0bbbbbbbbbbbbbbb2'}}
expect: {prod/own: {image: ami-0aaaaaaaaaaaaaaa1, notices: [Rolled Back]}}

about: A recycle to the launch template's new image sets off an alarm. The group goes back to the image that it had.
run: 4h
stack: {AllowLaunchTemplates: 'true', AllowSelfManaged: 'true', AllowReplace: 'true'}
images: [{id: ami-0aaaaaaaaaaaaaaa1, name: golden-1}, {id: ami-0bbbbbbbbbbbbbbb2, name: golden-2}, {id: ami-0ccccccccccccccc3, name: golden-3}]
groups:
  prod/own: {size: 1/4/8, zones: 1, self-managed: true, image: ami-0aaaaaaaaaaaaaaa1, launch-template: with-type}
parameters:
  /nodetend/prod/own/asg: prod-own
  /nodetend/prod/own/drain: 'on'
  /nodetend/prod/own/recycle: 'on'
  /nodetend/prod/own/alarms: a
  /nodetend/prod/own/on-alarm: rollback
steps:
  - {at: 5m, edit-template: {group: prod/own, image: ami-0bbbbbbbbbbbbbbb2}}
  - {at: 50m, alarm: {name: a, state: ALARM}}
expect: {prod/own: {image: ami-0aaaaaaaaaaaaaaa1, notices: [Rolled Back]}}

about: The image is listed in rollback when half the nodes have it. They go back.
run: 4h
stack: {AllowLaunchTemplates: 'true', AllowSelfManaged: 'true', AllowReplace: 'true'}
images: [{id: ami-0aaaaaaaaaaaaaaa1, name: golden-1}, {id: ami-0bbbbbbbbbbbbbbb2, name: golden-2}, {id: ami-0ccccccccccccccc3, name: golden-3}]
groups:
  prod/own: {size: 1/4/8, zones: 1, self-managed: true, image: ami-0aaaaaaaaaaaaaaa1, launch-template: with-type}
parameters:
  /nodetend/prod/own/asg: prod-own
  /nodetend/prod/own/drain: 'on'
steps:
  - {at: 5m, put: {/nodetend/prod/own/image: 'ami-0bbbbbbbbbbbbbbb2'}}
  - {at: 9m, put: {/nodetend/_defaults/rollback: 'golden-2'}}
expect: {prod/own: {image: ami-0aaaaaaaaaaaaaaa1, notices: [Rolled Back]}}

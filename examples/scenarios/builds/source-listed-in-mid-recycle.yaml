about: A source's image is listed while a self-managed group is taking it. No node keeps it.
run: 4h
stack: {AllowLaunchTemplates: 'true', AllowSelfManaged: 'true', AllowReplace: 'true'}
images: [{id: ami-0aaaaaaaaaaaaaaa1, name: golden-1}]
groups:
  prod/own: {size: 1/4/8, zones: 1, self-managed: true, image: ami-0aaaaaaaaaaaaaaa1, launch-template: with-type}
parameters:
  /nodetend/prod/own/asg: prod-own
  /nodetend/prod/own/drain: 'on'
  /nodetend/prod/own/release: latest
  /nodetend/_defaults/image-source: 'self/golden-*'
steps:
  - {at: 5m, image: {id: ami-0bbbbbbbbbbbbbbb2, name: golden-2}}
  - {at: 9m, put: {/nodetend/_defaults/rollback: 'golden-2'}}
expect: {prod/own: {image: ami-0aaaaaaaaaaaaaaa1, notice-text: [{code: rolled-back-as-asked, count: 1}]}}

about: The bad image was created before the one that it replaced. The group still goes back to what it ran before.
run: 4h
stack: {AllowLaunchTemplates: 'true', AllowSelfManaged: 'true', AllowReplace: 'true'}
images: [{id: ami-0bbbbbbbbbbbbbbb2, name: other-1}, {id: ami-0aaaaaaaaaaaaaaa1, name: golden-1}]
groups:
  prod/web: {size: 1/2/4, zones: 1, ami-type: CUSTOM, image: ami-0aaaaaaaaaaaaaaa1, launch-template: with-type}
parameters:
  /nodetend/prod/web/enroll: 'on'
steps:
  - {at: 1m, put: {/nodetend/prod/web/image: 'ami-0bbbbbbbbbbbbbbb2'}}
  - {at: 1h, put: {/nodetend/_defaults/rollback: 'ami-0bbbbbbbbbbbbbbb2'}}
expect: {prod/web: {image: ami-0aaaaaaaaaaaaaaa1, notices: [Rolled Back]}}

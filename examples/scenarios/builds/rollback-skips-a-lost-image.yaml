about: The previous image has been deregistered, so the group goes back to the one before.
run: 6h
stack: {AllowLaunchTemplates: 'true', AllowSelfManaged: 'true', AllowReplace: 'true'}
images: [{id: ami-0aaaaaaaaaaaaaaa1, name: golden-1}]
groups:
  prod/web: {size: 1/2/4, zones: 1, ami-type: CUSTOM, image: ami-0aaaaaaaaaaaaaaa1, launch-template: with-type}
parameters:
  /nodetend/prod/web/release: latest
  /nodetend/_defaults/image-source: 'self/golden-*'
steps:
  - {at: 5m, image: {id: ami-0bbbbbbbbbbbbbbb2, name: golden-2}}
  - {at: 1h, image: {id: ami-0ccccccccccccccc3, name: golden-3}}
  - {at: 2h, image: {id: ami-0bbbbbbbbbbbbbbb2, state: deregistered}}
  - {at: 3h, put: {/nodetend/_defaults/rollback: 'golden-3'}}
expect: {prod/web: {image: ami-0aaaaaaaaaaaaaaa1, notices: [Rolled Back]}}

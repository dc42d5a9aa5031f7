about: Image and type moved to Graviton together. A rollback of the image alone is held, and starts no doomed update.
run: 4h
stack: {AllowLaunchTemplates: 'true', AllowSelfManaged: 'true', AllowReplace: 'true'}
images: [{id: ami-0aaaaaaaaaaaaaaa1, name: golden-1}, {id: ami-0bbbbbbbbbbbbbbb2, name: golden-2, architecture: arm64}]
groups:
  prod/web: {size: 1/2/4, zones: 1, ami-type: CUSTOM, image: ami-0aaaaaaaaaaaaaaa1, launch-template: with-type}
parameters:
  /nodetend/prod/web/enroll: 'on'
steps:
  - {at: 1m, put: {/nodetend/prod/web/image: ami-0bbbbbbbbbbbbbbb2, /nodetend/prod/web/instance-type: m6g.large}}
  - {at: 1h, put: {/nodetend/_defaults/rollback: 'ami-0bbbbbbbbbbbbbbb2'}}
expect: {prod/web: {any-of: [{outcomes: [Successful, Successful]}, {outcomes: [Successful], notices: [Update Blocked]}]}}

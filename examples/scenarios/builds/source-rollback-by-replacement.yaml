about: A group that is updated by replacement goes back from a listed image in the same way.
run: 6h
stack: {AllowLaunchTemplates: 'true', AllowSelfManaged: 'true', AllowReplace: 'true'}
images: [{id: ami-0aaaaaaaaaaaaaaa1, name: golden-1}]
groups:
  prod/web: {size: 1/2/4, zones: 1, ami-type: CUSTOM, image: ami-0aaaaaaaaaaaaaaa1, launch-template: with-type}
parameters:
  /nodetend/prod/web/release: latest
  /nodetend/_defaults/image-source: 'self/golden-*'
  /nodetend/prod/web/strategy: replace
  /nodetend/prod/web/drain: 'on'
steps:
  - {at: 5m, image: {id: ami-0bbbbbbbbbbbbbbb2, name: golden-2}}
  - {at: 90m, put: {/nodetend/_defaults/rollback: 'golden-2'}}
  - {at: 3h, image: {id: ami-0ccccccccccccccc3, name: golden-3}}
expect: {prod/web: {image: ami-0ccccccccccccccc3, replacements: 3, notice-text: [{code: rolled-back-as-asked, count: 1}]}}

about: A group is pinned to an own image by its build.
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
  - {at: 2h, put: {/nodetend/prod/web/release: 'golden-1'}}
  - {at: 3h, put: {/nodetend/prod/web/release: 'ami-0bbbbbbbbbbbbbbb2'}}
  - {at: 4h, put: {/nodetend/_defaults/rollback: 'ami-0bbbbbbbbbbbbbbb2'}}
expect: {prod/web: {image: ami-0aaaaaaaaaaaaaaa1, updates: 5, notice-text: [{code: rolled-back-as-asked, count: 1}]}}

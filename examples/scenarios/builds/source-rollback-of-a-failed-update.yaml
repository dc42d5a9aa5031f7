about: An update to a source's image fails half way, and the image is listed. Its nodes are replaced.
run: 5h
stack: {AllowLaunchTemplates: 'true', AllowSelfManaged: 'true', AllowReplace: 'true'}
images: [{id: ami-0aaaaaaaaaaaaaaa1, name: golden-1}]
groups:
  prod/web: {size: 1/2/4, zones: 1, ami-type: CUSTOM, image: ami-0aaaaaaaaaaaaaaa1, launch-template: with-type}
parameters:
  /nodetend/prod/web/release: latest
  /nodetend/_defaults/image-source: 'self/golden-*'
steps:
  - {at: 2m, fail-updates: {group: prod/web, code: PodEvictionFailure}}
  - {at: 5m, image: {id: ami-0bbbbbbbbbbbbbbb2, name: golden-2}}
  - {at: 45m, fail-updates: {group: prod/web, code: none}}
  - {at: 50m, put: {/nodetend/_defaults/rollback: 'golden-2'}}
expect: {prod/web: {image: ami-0aaaaaaaaaaaaaaa1, outcomes: [Failed, Successful], notice-text: [{code: rolled-back-as-asked, count: 1}]}}

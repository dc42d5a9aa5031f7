about: An image from a source sets off an alarm. The group goes back, and later takes the next image by itself.
run: 6h
stack: {AllowLaunchTemplates: 'true', AllowSelfManaged: 'true', AllowReplace: 'true'}
images: [{id: ami-0aaaaaaaaaaaaaaa1, name: golden-1}]
groups:
  prod/web: {size: 1/2/4, zones: 1, ami-type: CUSTOM, image: ami-0aaaaaaaaaaaaaaa1, launch-template: with-type}
parameters:
  /nodetend/prod/web/release: latest
  /nodetend/_defaults/image-source: 'self/golden-*'
  /nodetend/prod/web/alarms: a
  /nodetend/prod/web/on-alarm: rollback
steps:
  - {at: 5m, image: {id: ami-0bbbbbbbbbbbbbbb2, name: golden-2}}
  - {at: 50m, alarm: {name: a, state: ALARM}}
  - {at: 80m, alarm: {name: a, state: OK}}
  - {at: 3h, image: {id: ami-0ccccccccccccccc3, name: golden-3}}
expect: {prod/web: {image: ami-0ccccccccccccccc3, updates: 3, notice-text: [{code: rolled-back, count: 1}]}}

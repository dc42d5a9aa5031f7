about: The setting image still names an image that was rolled back. A new instance type goes ahead all the same.
run: 6h
stack: {AllowLaunchTemplates: 'true', AllowSelfManaged: 'true', AllowReplace: 'true'}
images: [{id: ami-0aaaaaaaaaaaaaaa1, name: golden-1}, {id: ami-0bbbbbbbbbbbbbbb2, name: golden-2}, {id: ami-0ccccccccccccccc3, name: golden-3}]
groups:
  prod/web: {size: 1/2/4, zones: 1, ami-type: CUSTOM, image: ami-0aaaaaaaaaaaaaaa1, launch-template: with-type}
parameters:
  /nodetend/prod/web/enroll: 'on'
steps:
  - {at: 1m, put: {/nodetend/prod/web/image: 'ami-0bbbbbbbbbbbbbbb2'}}
  - {at: 1h, put: {/nodetend/_defaults/rollback: 'ami-0bbbbbbbbbbbbbbb2'}}
  - {at: 3h, put: {/nodetend/prod/web/instance-type: 'm6i.large'}}
expect: {prod/web: {instance-type: m6i.large}}

about: A pipeline names its image before it is available, and the group takes it once it is.
run: 3h
stack: {AllowLaunchTemplates: "true"}
images: [{id: ami-0123456789abcdef0, state: pending}]
groups:
  prod/web: {size: 1/3/5, ami-type: CUSTOM, snapshot: true}
steps:
  - {at: 1m, put: {/nodetend/prod/web/image: ami-0123456789abcdef0}}
  - {at: 20m, image: {id: ami-0123456789abcdef0, state: available}}
expect:
  prod/web: {size: 1/3/5, image: ami-0123456789abcdef0, template-versions: 2, updates: 1}

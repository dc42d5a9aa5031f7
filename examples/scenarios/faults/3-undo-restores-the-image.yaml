about: A new image gives no nodes, and the recycle is undone. The nodes that the autoscaler adds later have the old image.
run: 8h
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true'}
images: [{id: ami-0bbbbbbbbbbbbbbb2}]
groups:
  prod/web: {size: 1/3/8, self-managed: true, launch-template: with-type, image: ami-0aaaaaaaaaaaaaaa1}
workloads: {api: {group: prod/web, replicas: 6, budget: 1}}
parameters: {/nodetend/prod/web/asg: prod-web, /nodetend/prod/web/drain: 'on'}
steps:
  - {at: 30s, fail-launches: {group: prod/web, reason: The new image does not boot}}
  - {at: 1m, put: {/nodetend/prod/web/image: ami-0bbbbbbbbbbbbbbb2}}
  - {at: 6h, fail-launches: {group: prod/web, reason: none}}
  - {at: 6h1m, autoscaler: {group: prod/web, add: 2}}
expect:
  prod/web:
    size: 1/5/8
    nodes: 5
    lowest: 3
    image: ami-0aaaaaaaaaaaaaaa1
    launches: ami-0aaaaaaaaaaaaaaa1
    lowest-ready: {api: 6}
    notices: [Update Failed]

about: A lone node's zone may hold a volume. After a recycle that zone has the node, or a notice names the zone that was lost.
run: 3h
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true'}
images: [{id: ami-0bbbbbbbbbbbbbbb2}]
groups:
  prod/web: {size: 1/1/2, zones: 2, self-managed: true, launch-template: with-type, image: ami-0aaaaaaaaaaaaaaa1}
workloads: {search: {group: prod/web}}
parameters: {/nodetend/prod/web/asg: prod-web, /nodetend/prod/web/drain: 'on'}
steps:
  - {at: 1m, put: {/nodetend/prod/web/image: ami-0bbbbbbbbbbbbbbb2}}
expect:
  prod/web:
    size: 1/1/2
    image: ami-0bbbbbbbbbbbbbbb2
    ready: {search: 1}
    any-of:
      - {zones: [1, 0]}
      - {notice-text: {type: Update Finished, contains: us-east-1a}}

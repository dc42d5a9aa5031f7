about: In the first batch of a recycle come dry-run, paused and enroll=off. That batch may end, and no other starts.
run: 40m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true'}
groups: {prod/web: {size: 2/6/12, self-managed: true, launch-template: with-type}}
workloads: {api: {group: prod/web, replicas: 12, budget: 1}}
parameters:
  /nodetend/prod/web/drain: 'on'
  /nodetend/prod/web/asg: prod-web
  /nodetend/prod/web/max-unavailable: '2'
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 2m, put: {/nodetend/prod/web/dry-run: 'on', /nodetend/prod/web/paused: 'on', /nodetend/prod/web/enroll: 'off'}}
expect:
  prod/web:
    size: 2/6/12
    nodes: 6
    replaced: at most 2
    highest: 8
    nodes-with: {m6i.large: at most 2}
    ready: {api: 12}
    cordoned: 0
    protected: 0
    notices: [Update Started, Update Blocked]
    no-notices: [Update Finished]

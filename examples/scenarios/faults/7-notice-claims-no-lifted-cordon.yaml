about: The cluster is lost in a recycle's drain. A notice says that the cordons may still be there.
run: 6m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true'}
groups: {prod/web: {size: 1/2/6, zones: 1, self-managed: true, launch-template: with-type}}
workloads: {api: {group: prod/web, replicas: 4, budget: 1}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/asg: prod-web}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 190s, access: {cluster: prod, state: unreachable}}
expect:
  prod/web: {cordoned: 1, notice-text: {code: cordons-left, count: 1}}

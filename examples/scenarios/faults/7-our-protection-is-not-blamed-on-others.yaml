about: The cluster is lost in a drain, so our protection stays. The notice that holds a recycle names the cluster, and does not ask for that protection to be removed.
run: 40m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 1/4/6, self-managed: true, launch-template: with-type}}
workloads: {api: {group: prod/web, replicas: 12, budget: 1}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/asg: prod-web}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: '2'}}
  - {at: 80s, access: {cluster: prod, state: unreachable}}
  - {at: 15m, put: {/nodetend/prod/web/instance-type: m6i.large}}
expect:
  prod/web:
    notice-text:
      - {code: protected, count: 0}
      - {code: drain}

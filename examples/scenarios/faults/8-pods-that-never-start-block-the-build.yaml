about: The pods of the first stage never come back on the new release, and Update Failed says so. The next stage does not take it.
run: 100m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
workloads: {api: {group: dev/web, replicas: 2, startup: 9h}}
groups: {dev/web: {size: 1/1/3, zones: 1}, prod/web: {size: 1/1/3, zones: 1}}
parameters: {/nodetend/dev/web/drain: 'on', /nodetend/dev/web/release: latest, /nodetend/prod/web/release: latest, /nodetend/prod/web/after: dev/web, /nodetend/prod/web/soak: 30m}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
expect: {prod/web: {updates: 0, notice-text: {code: blocked, contains: were not Ready}}}

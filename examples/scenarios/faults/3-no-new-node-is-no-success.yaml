about: Someone deletes the old group while the new one gets no node. That is no success.
run: 40m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 2/3/6}}
workloads: {api: {group: prod/web, replicas: 3}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 30s, fail-launches: {group: prod/web}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 3m, delete-group: prod/web}
expect: {prod/web: {no-notices: [Update Finished], notices: [Update Failed]}}

about: The cluster holds a release, since the pods select their node group by name. Restarts go ahead meanwhile.
run: 90m
stack: {AllowReplace: "true"}
groups: {prod/web: {size: 1/3/6, zones: 1}}
workloads: {api: {group: prod/web, replicas: 3, node-selector: {eks.amazonaws.com/nodegroup: web}}}
parameters: {/nodetend/prod/web/drain: on, /nodetend/prod/web/release: latest, /nodetend/prod/web/strategy: replace}
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 20m, restart: {group: prod/web, nodes: 1}}
  - {at: 1h, put: {/nodetend/prod/web/restart: all}}
expect: {prod/web: {replaced: 3, notices: [Drain Blocked, Update Finished], updates: 0}}

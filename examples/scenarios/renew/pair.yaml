about: A pair recycles a named node in the half in use. It switches once for max-age, although the standby is just like that half.
run: 100m
groups: {prod/web: {size: 1/3/6, zones: 1, standby: {}}}
workloads: {api: {group: prod/web, replicas: 6, budget: 2}}
parameters: {/nodetend/prod/web/strategy: pair, /nodetend/prod/web/drain: "on"}
steps:
  - {at: 1m, restart: {group: prod/web, nodes: 1}}
  - {at: 20m, put: {/nodetend/prod/web/max-age: 30d}}
expect:
  prod/web: {size: 1/3/6, replaced: 3, outcomes: [Successful, Successful], updates: 0, lowest-ready: {api: 4}}

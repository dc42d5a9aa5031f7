about: Someone's update fails on top of a batch. The restart launches no more of its build, and a retry takes all the extra nodes.
run: 1h
groups: {prod/web: {size: 1/4/6, zones: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
steps:
  - {at: 30s, publish: {release: 1.33.8-20260304}}
  - {at: 40s, fail-updates: {group: prod/web, code: PodEvictionFailure}}
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 2m, update: {group: prod/web}}
  - {at: 40m, put: {/nodetend/prod/web/retry: now}}
expect:
  prod/web:
    size: 1/4/6
    replacements: 1
    notice-text: [{code: launch-unwanted, contains: [which a failed update has left], count: 1}]

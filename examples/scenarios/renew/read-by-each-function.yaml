about: The sweep reads the launch times for max-age, and dispatch those for a restart.
run: 25m
groups: {prod/web: {size: 1/1/1, zones: 1}, prod/jobs: {size: 1/1/1, zones: 1}}
parameters:
  /nodetend/_defaults/drain: "on"
  /nodetend/prod/web/max-age: 46d45m
  /nodetend/prod/jobs/enroll: "on"
steps:
  - {at: 1m, put: {/nodetend/prod/jobs/restart: all}}
expect:
  prod/web: {size: 1/1/1, replaced: 1, replacements: 1, lowest: 1}
  prod/jobs: {size: 1/1/1, replaced: 1, replacements: 1, lowest: 1}

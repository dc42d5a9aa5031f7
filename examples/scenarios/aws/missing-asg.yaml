about: Someone deletes the Auto Scaling groups of an idle group and of one in mid-update. nodetend says so, and writes no more to either.
run: 90m
groups:
  prod/web: {size: 1/2/4}
  prod/api: {size: 1/2/4}
parameters: {/nodetend/prod/web/max: "4", /nodetend/prod/api/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 1m, delete-asg: prod/web}
  - {at: 10m, put: {/nodetend/prod/web/desired: 3}}
  - {when: {group: prod/api, phase: upgrade}, delete-asg: prod/api}
expect:
  prod/web: {nodes: 0, writes: 0, no-notices: [Scaled, Step Failed], notice-text: [{code: unhealthy, contains: [Auto Scaling group, is missing]}]}
  prod/api: {nodes: 0, writes: 1, updates: 1, notices: [Update Failed], no-notices: [Step Failed], notice-text: [{code: unhealthy, contains: is missing}]}

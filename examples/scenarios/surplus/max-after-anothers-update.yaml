about: Someone else's update leaves max raised. It goes back although shrink covers only nodetend's own.
run: 90m
groups:
  prod/web: {size: 2/3/5}
parameters: {/nodetend/prod/web/max: 5}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, update: {group: prod/web}}
  - {when: {group: prod/web, phase: scale-down}, autoscaler: {group: prod/web, add: 1}}
  - {at: 1h, autoscaler: {group: prod/web, desired: 4}}
expect:
  prod/web: {size: 2/4/5, writes: 1, no-notices: [Drift Detected]}

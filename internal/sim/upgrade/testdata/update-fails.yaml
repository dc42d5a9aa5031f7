about: An update fails with its surge in place. Max goes back once the autoscaler has removed the surplus.
run: 65m
groups:
  prod/web: {size: 1/2/4, zones: 2, max-unavailable: 2}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 1m, fail-updates: {group: prod/web, code: PodEvictionFailure}}
  - {at: 40m, autoscaler: {group: prod/web, desired: 2}}
expect:
  prod/web:
    size: 1/2/4
    updates: 1
    lowest: 2
    notices: [Update Started, Update Failed]

about: An update fails with its surplus in place. No node is removed, and the notice says what was left.
run: 1h
groups:
  prod/web: {size: 2/3/20}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 0s, fail-updates: {group: prod/web, code: PodEvictionFailure}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 2/9/26
    writes: 1
    notice-text: [{code: try-failed, contains: [PodEvictionFailure, left the group at 2/9/26, PodDisruptionBudget]}]

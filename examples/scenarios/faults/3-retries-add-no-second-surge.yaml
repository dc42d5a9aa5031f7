about: Every try fails with PodEvictionFailure and leaves its surge of 6. The group never ends with more than 12 nodes.
run: 4h
groups: {prod/web: {size: 2/6/12, max-unavailable: 3}}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 2s, fail-updates: {group: prod/web, code: PodEvictionFailure}}
expect:
  prod/web:
    nodes: at most 12
    highest: 12
    lowest: 6
    updates: at least 1
    notices: [Update Failed]

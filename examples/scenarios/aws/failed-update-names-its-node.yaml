about: An update cannot evict a node's pods, and the notice names that node.
run: 50m
groups: {prod/web: {size: 1/2/4}}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 0s, fail-updates: {group: prod/web, code: PodEvictionFailure}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    labelled-release: 1.33.8-20260115
    updates: 1
    lowest: 2
    notice-text: [{code: try-failed, contains: [PodEvictionFailure, .ec2.internal]}]

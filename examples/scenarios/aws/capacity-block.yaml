about: EKS updates a Capacity Block group only while it is empty, so the release waits until desired is 0.
run: 90m
groups: {prod/gpu: {size: 0/2/4, capacity-type: CAPACITY_BLOCK, launch-template: with-type}}
parameters: {/nodetend/prod/gpu/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 40m, resize: {group: prod/gpu, desired: 0}}
expect:
  prod/gpu: {size: 0/0/4, release: 1.33.8-20260304, updates: 1, no-notices: [Update Failed], notice-text: [{code: capacity-block}]}

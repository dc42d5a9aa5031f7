about: A suspended Launch or Terminate holds an update until it is resumed. A suspended AZRebalance does not.
run: 2h
groups:
  a/launch: {size: 1/2/4, suspended: [Launch]}
  b/terminate: {size: 1/2/4, suspended: [Terminate]}
  c/rebalance: {size: 1/2/4, suspended: [AZRebalance]}
parameters: {/nodetend/a/launch/release: latest, /nodetend/b/terminate/release: latest, /nodetend/c/rebalance/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 40m, suspend: {group: a/launch, processes: []}}
expect:
  a/launch: {size: 1/2/4, release: 1.33.8-20260304, updates: 1, notice-text: [{code: process-suspended, contains: Launch}]}
  b/terminate: {size: 1/2/4, writes: 0, notice-text: [{code: process-suspended, contains: Terminate}]}
  c/rebalance: {size: 1/2/4, release: 1.33.8-20260304, updates: 1, no-notices: [Update Blocked]}

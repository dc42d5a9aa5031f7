about: A release waits for approval, for a budget, for an alarm, for a dry run's end, for a circle of followers and for missing nodes.
run: 37m
groups:
  prod/approval: {size: 1/1/4, zones: 1}
  prod/budget: {size: 1/2/4, zones: 1}
  lab/alarm: {size: 1/1/4, zones: 1}
  lab/dry: {size: 1/1/4, zones: 1}
  lab/circle: {size: 1/1/4, zones: 1}
  lab/round: {size: 1/1/4, zones: 1}
  lab/short: {size: 1/1/4, zones: 1}
workloads:
  db: {group: prod/budget, replicas: 4, budget: 0}
parameters:
  /nodetend/_defaults/release: latest
  /nodetend/prod/approval/approval: required
  /nodetend/prod/budget/drain: "on"
  /nodetend/lab/alarm/alarms: lab-5xx
  /nodetend/lab/dry/dry-run: "on"
  /nodetend/lab/circle/after: lab/round
  /nodetend/lab/round/after: lab/circle
steps:
  - {at: 0s, alarm: {name: lab-5xx, state: ALARM}}
  - {at: 0s, fail-launches: {group: lab/short, reason: The subnet has no free address.}}
  - {at: 10s, put: {/nodetend/lab/short/desired: "3"}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/approval: {updates: 0, notices: [Approval Needed]}
  prod/budget: {updates: 0, notices: [Drain Blocked]}
  lab/alarm: {updates: 0}
  lab/dry: {updates: 0, notices: [Dry Run]}
  lab/circle: {updates: 0, notices: [Setting Rejected]}
  lab/round: {updates: 0, notices: [Setting Rejected]}
  lab/short: {updates: 0, notices: [Capacity Short]}

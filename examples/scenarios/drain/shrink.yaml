about: An update's surplus is drained before it goes, inside the budget.
run: 2h
groups:
  prod/web: {size: 1/6/10, max-unavailable: 3}
workloads:
  api: {group: prod/web, replicas: 12, budget: 2}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {size: 1/6/10, cordoned: 0, ready: {api: 12}, notice-text: [{code: surplus-removed, contains: drained first}]}

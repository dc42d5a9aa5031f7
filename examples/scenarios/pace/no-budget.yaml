about: One workload has no budget, so only a third of the nodes go at a time.
run: 1h
groups: {prod/web: {size: 6/18/30}}
workloads:
  api: {group: prod/web, replicas: 36, budget: 12}
  cache: {group: prod/web, replicas: 18}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/pace: fast, /nodetend/prod/web/drain: "on"}
steps: [{at: 1m, publish: {release: 1.33.8-20260304}}]
expect:
  prod/web:
    size: 6/18/30
    release: 1.33.8-20260304
    outcomes: [Successful]
    max-unavailable: 1
    update-strategy: none
    notice-text: [{code: update-started, contains: [6 nodes at a time, cache has no PodDisruptionBudget]}]

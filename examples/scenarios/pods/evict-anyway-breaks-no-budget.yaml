about: evict-anyway lets an update start under a budget that allows nothing. No operator acts, so it fails, and no pod is lost.
passes-without: The point is that nodetend does not hold the update, so it ends as it would with EKS alone.
run: 1h
eks: {profile: observed}
groups: {prod/db: {size: 3/3/6}}
workloads: {postgres: {group: prod/db, replicas: 3, budget: 0}}
parameters: {/nodetend/prod/db/drain: on, /nodetend/prod/db/release: latest, /nodetend/prod/db/evict-anyway: default/postgres-*}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/db: {outcomes: [Failed], lowest-ready: {postgres: 3}}

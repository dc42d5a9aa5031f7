about: Each subnet has addresses for two more nodes, so six go at a time.
run: 1h
account: {addresses: 170}
groups: {prod/web: {size: 6/18/30}}
workloads: {api: {group: prod/web, replicas: 36, budget: 12}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/pace: fast, /nodetend/prod/web/drain: "on"}
steps: [{at: 1m, publish: {release: 1.33.8-20260304}}]
expect:
  prod/web:
    size: 6/18/30
    release: 1.33.8-20260304
    outcomes: [Successful]
    max-unavailable: 1
    update-strategy: none
    notice-text: [{code: update-started, contains: [6 nodes at a time, free addresses]}]

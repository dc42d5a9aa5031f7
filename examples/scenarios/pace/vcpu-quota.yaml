about: The quota has room for 9 more nodes, so the batch is half of the group.
run: 1h
account: {vcpus: 54}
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
    highest: 27
    notice-text: [{code: update-started, contains: ["9 nodes at a time (50%)", vCPU quota has 18 left]}]

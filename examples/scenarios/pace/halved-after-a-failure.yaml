about: A quota that nodetend can't read fails the whole-group batch. The next try takes half, and fits.
run: 3h
eks: {profile: observed}
account: {vcpus: 56, unreadable: true}
groups: {prod/web: {size: 6/18/30}}
workloads: {api: {group: prod/web, replicas: 36, budget: 12}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/pace: fast, /nodetend/prod/web/drain: "on"}
steps: [{at: 1m, publish: {release: 1.33.8-20260304}}]
expect:
  prod/web:
    size: 6/18/30
    release: 1.33.8-20260304
    outcomes: [Failed, Successful]
    max-unavailable: 1
    update-strategy: none
    notice-text:
      - {code: try-failed, contains: 18 nodes}
      - {code: update-started, contains: [9 nodes at a time, a try with 18 failed]}

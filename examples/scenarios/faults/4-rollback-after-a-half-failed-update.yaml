about: >-
  An update fails with most nodes on the new release, which is then denied, and the old one pinned. The bad nodes go, or a
  notice says that they stay.
run: 3h
groups: {prod/web: {size: 2/6/12, max-unavailable: 3}}
workloads: {api: {group: prod/web, replicas: 12, budget: 2}}
parameters: {/nodetend/prod/web/drain: 'on'}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 8m, fail-updates: {group: prod/web, code: PodEvictionFailure}}
  - {at: 40m, fail-updates: {group: prod/web, code: none}}
  - {at: 41m, put: {/nodetend/_defaults/deny: 1.33.8-20260304, /nodetend/prod/web/release: 1.33.8-20260115}}
expect:
  prod/web:
    lowest: 6
    ready: {api: 12}
    notices: [Update Failed]
    any-of:
      - {release: 1.33.8-20260115, outcomes: [Failed, Successful]}
      - {notice-text: {type: Update Blocked, contains: 1.33.8-20260115}}

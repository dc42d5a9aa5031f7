about: New nodes can't join the cluster. After the first group fails, the other two are not tried, and the release is not blamed.
run: 8h
groups: {prod/api: {size: 1/3/6}, prod/db: {size: 1/3/6}, prod/web: {size: 1/3/6}}
parameters: {/nodetend/prod/_defaults/enroll: 'on', /nodetend/prod/_defaults/release: latest}
steps:
  - {at: 10s, fail-updates: {group: prod/api, code: NodeCreationFailure}}
  - {at: 10s, fail-updates: {group: prod/db, code: NodeCreationFailure}}
  - {at: 10s, fail-updates: {group: prod/web, code: NodeCreationFailure}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/api:
    lowest: 3
    release: 1.33.8-20260115
    updated-in-cluster: 1
    no-notices: [Release Blocked]
    any-of:
      - {updates: at least 1, notices: [Update Failed]}
      - {updates: 0, notice-text: {type: Update Blocked, count: 1}}
  prod/db:
    lowest: 3
    release: 1.33.8-20260115
    updated-in-cluster: 1
    no-notices: [Release Blocked]
    any-of:
      - {updates: at least 1, notices: [Update Failed]}
      - {updates: 0, notice-text: {type: Update Blocked, count: 1}}
  prod/web:
    lowest: 3
    release: 1.33.8-20260115
    updated-in-cluster: 1
    no-notices: [Release Blocked]
    any-of:
      - {updates: at least 1, notices: [Update Failed]}
      - {updates: 0, notice-text: {type: Update Blocked, count: 1}}

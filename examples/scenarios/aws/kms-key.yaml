about: New instances die on their KMS key. Their launches are Cancelled, not Failed, and the notices still give the reason.
run: 30m
groups: {prod/web: {size: 2/2/10}}
steps:
  - {at: 0s, fail-launches: {group: prod/web, kms-key: true}}
  - {at: 1m, put: {/nodetend/prod/web/desired: 4}}
expect:
  prod/web:
    size: 2/4/10
    nodes: 2
    writes: 1
    notice-text:
      - {code: nodes-have-not-come, contains: [2 of 4 nodes, InvalidKMSKey]}
      - {code: unhealthy, contains: [DEGRADED, AsgInstanceLaunchFailures, InvalidKMSKey]}

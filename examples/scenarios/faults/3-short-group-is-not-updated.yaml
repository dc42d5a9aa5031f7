about: EC2 has no GPU capacity, and the group, which updates by MINIMAL, has 3 of its 5 nodes. A release costs it none of them.
run: 8h
groups:
  prod/web: {size: 0/3/10, ami-type: AL2023_x86_64_NVIDIA, instance-type: g5.2xlarge, update-strategy: MINIMAL}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 30s, fail-launches: {group: prod/web, reason: There is not enough g5.2xlarge capacity}}
  - {at: 1m, autoscaler: {group: prod/web, add: 2}}
  - {at: 1h, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    lowest: 3
    replaced: 0
    updates: 0
    notices: [Update Blocked]

about: The autoscaler adds eight nodes in mid-update and removes eight again. The group ends as it began.
run: 80m
groups: {prod/web: {size: 2/6/20}}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 14m, publish: {release: 1.33.8-20260304}}
  - {at: 25m, autoscaler: {group: prod/web, add: 8}}
  - {at: 35m, autoscaler: {group: prod/web, add: -8}}
expect: {prod/web: {size: 2/6/20, nodes: 6, notices: [Surplus Removed]}}

about: The autoscaler makes EKS quit with max still raised. Max goes back once desired fits under it.
run: 90m
groups:
  prod/web: {size: 2/3/5}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/shrink: after-update, /nodetend/prod/web/max: 5}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: scale-down}, autoscaler: {group: prod/web, add: 1}}
  - {at: 70m, autoscaler: {group: prod/web, desired: 4}}
expect:
  prod/web:
    size: 2/4/5
    writes: 2
    no-notices: [Surplus Removed, Drift Detected]
    notice-text: [{code: update-finished, contains: [left the group at 2/10/11, max goes back to 5]}]

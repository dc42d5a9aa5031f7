about: A desired that the group has already is written just as EKS adds its surge. The surge is not taken for a raise.
run: 50m
eks: {old-nodes: decremented, surge: zones}
groups: {prod/web: {size: 2/9/10, zones: 1, max-unavailable: 2}}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: scale-up}, put: {/nodetend/prod/web/desired: "=9"}}
expect: {prod/web: {size: 2/9/10, notices: [Edit Skipped, Update Finished]}}

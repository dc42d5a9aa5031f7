about: A group is deleted during its update. The work ends cleanly, and the next group gets the cluster's slot.
run: 90m
groups:
  prod/web: {size: 2/6/10}
  prod/api: {size: 1/1/2}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: upgrade}, put: {/nodetend/prod/api/release: latest}}
  - {at: 25m, delete-group: prod/web}
expect:
  prod/web: {no-notices: [Step Failed, Update Finished], notice-text: [{code: group-deleted}]}
  prod/api: {release: 1.33.8-20260304}

about: An update fails, and the group is made again. The new group does not wait for the old one's next try.
run: 55m
groups: {prod/web: {size: 1/1/3, zones: 1}}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 0s, fail-updates: {group: prod/web, code: PodEvictionFailure}}
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 22m, fail-updates: {group: prod/web, code: none}}
  - {at: 23m, recreate-group: prod/web}
expect: {prod/web: {release: 1.33.8-20260304, notices: [Update Failed, Update Finished]}}

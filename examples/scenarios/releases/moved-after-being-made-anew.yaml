about: A pinned group is made anew and at once updated by someone else, with no look between. It is not moved back.
run: 2h
groups: {prod/web: {size: 1/2/4, zones: 1}}
parameters: {/nodetend/prod/web/enroll: on}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, update: {group: prod/web}}
  - {at: 30m, put: {/nodetend/prod/web/release: 1.33.8-20260115}}
  - {at: 32m, recreate-group: prod/web}
  - {at: 43m30s, update: {group: prod/web}}
expect:
  prod/web: {release: 1.33.8-20260304, notice-text: [{code: release-moved}]}

about: An override wakes the group at night, and the autoscaler then removes its idle nodes. The morning still has the group's own five.
run: 90m
groups: {dev/web: {size: 1/5/10}}
parameters: {/nodetend/dev/web/schedule: "09:05-10:00 min=0 desired=0 max=1"}
steps:
  - {at: 15m, put: {/nodetend/dev/web/override: "2026-03-02T09:15..2026-03-02T09:40 desired=6 max=10"}}
  - {at: 30m, autoscaler: {group: dev/web, desired: 2}}
expect: {dev/web: {size: 1/5/10, notices: [Scaled]}}

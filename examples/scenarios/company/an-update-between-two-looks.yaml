about: Someone updates an empty group between two looks. The update is still recorded, and the group's alarm counts against it.
run: 1h
groups: {prod/web: {size: 0/0/3, zones: 1}}
parameters: {/nodetend/prod/web/alarms: a, /nodetend/prod/web/on-alarm: halt}
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 12m, update: {group: prod/web}}
  - {at: 17m, autoscaler: {group: prod/web, add: 2}}
  - {at: 25m, alarm: {name: a, state: ALARM}}
expect: {prod/web: {notices: [Alarm After Update]}}

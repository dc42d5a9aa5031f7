about: While the way back is paused, someone updates the group to the fixed release. That ends the matter.
run: 3h
groups: {prod/web: {size: 1/1/3, zones: 1}}
parameters: {/nodetend/prod/web/alarms: a, /nodetend/prod/web/on-alarm: rollback, /nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 27m, put: {/nodetend/_defaults/paused: "on"}}
  - {at: 30m, alarm: {name: a, state: ALARM}}
  - {at: 40m, publish: {release: 1.33.8-20260311}}
  - {at: 45m, alarm: {name: a, state: OK}}
  - {at: 50m, update: {group: prod/web}}
  - {at: 90m, delete: /nodetend/_defaults/paused}
expect:
  prod/web: {release: 1.33.8-20260311, notices: [Alarm After Update], no-notices: [Drift Detected, Rolled Back]}

about: A group is freed seconds after another's alarm has fired, before any sweep has seen that. It still does not start.
run: 90m
groups: {prod/api: {size: 1/1/3}, dev/web: {size: 1/1/3}}
parameters:
  /nodetend/_defaults/release: latest
  /nodetend/_defaults/on-alarm: halt
  /nodetend/prod/api/alarms: api-5xx
  /nodetend/dev/web/paused: "on"
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 47m, alarm: {name: api-5xx, state: ALARM}}
  - {at: 47m10s, put: {/nodetend/dev/web/paused: "off"}}
expect: {prod/api: {updates: 1}, dev/web: {updates: 0, notices: [Release Blocked]}}

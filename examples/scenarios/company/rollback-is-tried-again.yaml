about: The way back fails once. Its second try does not wait for the alarm that the bad release keeps firing.
run: 3h
groups: {prod/web: {size: 1/1/3, zones: 1}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/alarms: a, /nodetend/prod/web/on-alarm: rollback}
eks: {restores-size: true}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 35m, fail-updates: {group: prod/web, code: PodEvictionFailure}}
  - {at: 40m, alarm: {name: a, state: ALARM}}
  - {at: 80m, fail-updates: {group: prod/web, code: none}}
expect:
  prod/web: {release: 1.33.8-20260115, outcomes: [Successful, Failed, Successful], notices: [Rolled Back]}

about: An alarm during the first stage's failed try blocks the release, although the retry succeeds.
run: 5h
groups: {staging/web: {size: 1/1/2}, prod/web: {size: 1/1/2}}
parameters: {/nodetend/_defaults/release: latest, /nodetend/staging/web/alarms: a, /nodetend/prod/web/after: staging/web}
steps:
  - {at: 0s, fail-updates: {group: staging/web, code: PodEvictionFailure}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 25m, alarm: {name: a, state: ALARM}}
  - {at: 50m, alarm: {name: a, state: OK}}
  - {at: 55m, fail-updates: {group: staging/web, code: none}}
  - {at: 55m, autoscaler: {group: staging/web, desired: 1}}
expect:
  staging/web: {release: 1.33.8-20260304, updates: 2, size: 1/1/2}
  prod/web: {updates: 0, notices: [Release Blocked]}

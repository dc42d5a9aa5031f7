about: EKS fails half-way, and an alarm fires. The nodes that it did replace go back, and the release is not tried again.
run: 4h
groups: {prod/web: {size: 1/3/6}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/alarms: web-5xx, /nodetend/prod/web/on-alarm: rollback}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: upgrade}, fail-updates: {group: prod/web, code: PodEvictionFailure}}
  - {when: {group: prod/web, phase: end}, fail-updates: {group: prod/web, code: none}}
  - {at: 70m, alarm: {name: web-5xx, state: ALARM}}
  - {at: 2h, alarm: {name: web-5xx, state: OK}}
expect: {prod/web: {release: 1.33.8-20260115, outcomes: [Failed, Successful], notices: [Rolled Back]}}

about: While one of the group's alarms is firing, the surplus stays.
run: 1h
groups:
  prod/web: {size: 2/2/4}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/alarms: web-5xx}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: upgrade}, alarm: {name: web-5xx, state: ALARM}}
expect:
  prod/web: {size: 2/2/4, writes: 1, notice-text: [{code: shrink-skipped, contains: '"web-5xx" is firing'}]}

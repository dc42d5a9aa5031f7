about: An update that is running when the window closes finishes. The group that waited for its slot does not start.
run: 2h
groups:
  prod/web: {size: 2/4/6}
  prod/api: {size: 1/1/2}
parameters: {/nodetend/_defaults/window: Mon 09:20-09:35, /nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: scale-up}, put: {/nodetend/prod/api/release: latest}}
expect:
  prod/web: {size: 2/4/6, release: 1.33.8-20260304, notices: [Surplus Removed]}
  prod/api: {updates: 0}

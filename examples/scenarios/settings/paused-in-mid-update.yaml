about: A pause starts nothing new, but an update that is running is seen to its end.
run: 1h
groups:
  prod/web: {size: 2/2/4}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: upgrade}, put: {/nodetend/prod/web/paused: "on"}}
  - {at: 35m, publish: {release: 1.33.8-20260305}}
expect:
  prod/web: {size: 2/2/4, release: 1.33.8-20260304, updates: 1, notices: [Surplus Removed, Update Finished]}

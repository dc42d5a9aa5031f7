about: A group is enrolled in mid-update, so its sizes from before are not known.
run: 1h
groups:
  prod/web: {size: 2/2/4}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, update: {group: prod/web}}
  - {when: {group: prod/web, phase: upgrade}, put: {/nodetend/prod/web/shrink: "on"}}
expect:
  prod/web: {size: 2/2/4, writes: 0, notice-text: [{code: shrink-skipped, contains: are not known}]}

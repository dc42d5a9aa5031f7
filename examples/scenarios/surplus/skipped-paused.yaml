about: The shrink of someone else's update is new work, so a pause stops it.
run: 1h
groups:
  prod/web: {size: 2/2/4}
parameters: {/nodetend/prod/web/shrink: "on", /nodetend/prod/web/paused: "on"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, update: {group: prod/web}}
expect:
  prod/web: {size: 2/2/4, writes: 0, notice-text: [{code: shrink-skipped, contains: the group is paused}]}

about: A dry run says what the shrink of someone else's update would do, and writes nothing.
run: 1h
groups:
  prod/web: {size: 2/2/4}
parameters: {/nodetend/prod/web/shrink: "on", /nodetend/prod/web/dry-run: "on"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, update: {group: prod/web}}
expect:
  prod/web: {size: 2/2/4, writes: 0, notice-text: [{code: dry-run-shrink, contains: 2/8/10 to 2/2/4}]}

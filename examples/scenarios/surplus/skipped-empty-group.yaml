about: A group with no nodes is updated, but not shrunk.
run: 1h
groups:
  prod/web: {size: 0/0/4}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {size: 0/0/4, release: 1.33.8-20260304, writes: 1, notice-text: [{code: shrink-skipped, contains: the group was empty}]}

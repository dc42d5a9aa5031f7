about: The minimal strategy is set before the update. It adds no nodes, so there is nothing to shrink.
run: 1h
groups:
  prod/web: {size: 2/3/4}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/strategy: minimal}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {size: 2/3/4, release: 1.33.8-20260304, writes: 2, lowest: 2, notice-text: [{code: shrink-skipped, contains: MINIMAL}]}

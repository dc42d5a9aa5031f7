about: With drift set to revert, bounds that someone else changes are put back. Desired is left alone.
run: 20m
groups:
  prod/web: {size: 2/4/10}
parameters: {/nodetend/prod/web/min: 2, /nodetend/prod/web/desired: 4, /nodetend/prod/web/max: 10, /nodetend/prod/web/drift: revert}
steps:
  - {at: 1m, resize: {group: prod/web, min: 1, desired: 6, max: 30}}
expect:
  prod/web: {size: 2/6/10, writes: 1, notice-text: [{code: size-reverted, contains: max is 30}]}

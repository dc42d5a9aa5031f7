about: A first max below what the autoscaler has added removes no node. Once desired is written as =N, it does.
run: 20m
groups: {prod/api: {size: 2/2/20}, prod/web: {size: 2/2/20}}
steps:
  - {at: 1m, autoscaler: {group: prod/api, desired: 14}}
  - {at: 1m, autoscaler: {group: prod/web, desired: 14}}
  - {at: 10m, put: {/nodetend/prod/api/max: 5, /nodetend/prod/web/max: 5, /nodetend/prod/web/desired: "=5"}}
expect:
  prod/api: {size: 2/14/20, notice-text: [{code: first-value-skipped, contains: "=5"}]}
  prod/web: {size: 2/5/5}

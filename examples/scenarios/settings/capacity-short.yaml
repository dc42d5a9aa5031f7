about: The nodes that an edit asked for do not come. The notice has the Auto Scaling group's reason.
run: 20m
groups:
  prod/web: {size: 2/2/10}
  prod/api: {size: 2/2/10}
steps:
  - {at: 0s, fail-launches: {group: prod/web, reason: The subnet has no free address.}}
  - {at: 1m, put: {/nodetend/prod/web/desired: 6, /nodetend/prod/api/desired: 6}}
expect:
  prod/web: {size: 2/6/10, notice-text: [{code: nodes-have-not-come, contains: [2 of 6 nodes, no free address]}]}
  prod/api: {size: 2/6/10, no-notices: [Capacity Short]}

about: An edit in mid-update asks for more nodes than the old max. The shrink keeps them.
run: 2h
groups: {prod/web: {size: 2/6/8}}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 22m, put: {/nodetend/prod/web/min: 12, /nodetend/prod/web/max: 20}}
expect:
  prod/web: {size: 12/12/20, notices: [Scaled], no-notices: [Capacity Repaired], notice-text: [{code: update-finished, contains: The group is 12/12/20}]}

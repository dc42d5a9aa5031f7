about: Someone raised max by hand and the group grew. A higher max in the parameter is no cut, so no node goes.
run: 20m
groups:
  prod/web: {size: 2/4/6}
parameters: {/nodetend/prod/web/max: 6}
steps:
  - {at: 1m, resize: {group: prod/web, desired: 12, max: 20}}
  - {at: 10m, put: {/nodetend/prod/web/max: 8}}
expect:
  prod/web: {size: 2/12/20, writes: 0, notice-text: [{code: max-is-no-cut, contains: 6 to 8}]}

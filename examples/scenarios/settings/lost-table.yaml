about: After the table is lost, an edit that was already applied does not cut the group a second time.
run: 30m
groups:
  prod/web: {size: 2/8/20}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: "=4"}}
  - {at: 8m, autoscaler: {group: prod/web, desired: 10}}
  - {at: 12m, lose-table: true}
expect:
  prod/web: {size: 2/10/20, writes: 1, notice-text: [{code: edit-before-install}]}

about: Terraform resizes a group and updates it in one run. The baseline is out of date, so nothing is removed.
run: 1h
events: {lose: 100%}
groups:
  prod/web: {size: 2/2/4}
parameters: {/nodetend/prod/web/shrink: "on"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 1m, resize: {group: prod/web, desired: 4, max: 6}}
  - {at: 90s, update: {group: prod/web}}
expect:
  prod/web: {size: 2/4/6, writes: 0, notice-text: [{code: shrink-skipped, contains: are not known}]}

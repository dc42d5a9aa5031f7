about: While a replacement runs beside the old group, an edit waits. Then it goes to the one that is left.
run: 30m
groups:
  prod/web: {size: 2/2/4}
steps:
  - {at: 1m, create-group: {group: prod/web-2, size: 2/2/4, tags: {"nodetend:name": web}}}
  - {at: 6m, put: {/nodetend/prod/web/max: 8}}
  - {at: 10m, delete-group: prod/web}
expect:
  prod/web: {notices: [Scaled], notice-text: [{code: name-shared, contains: "web, web-2"}]}
  prod/web-2: {size: 2/2/8}

about: restart=none calls a restart off, and a max-age of 0d is no limit. Neither is rejected.
run: 30m
groups: {prod/web: {size: 1/4/6, zones: 1}}
parameters:
  /nodetend/prod/web/drain: on
  /nodetend/prod/web/max-age: 0d
steps:
  - {at: 1m, put: {/nodetend/prod/web/restart: all}}
  - {at: 4m, put: {/nodetend/prod/web/restart: none}}
expect:
  prod/web: {size: 1/4/6, replaced: 1 to 2, outcomes: [Failed], no-notices: [Setting Rejected]}

about: The window closes on a group that is too old. The next window replaces the rest.
run: 3h
groups: {prod/web: {size: 1/6/6, zones: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
  /nodetend/prod/web/max-age: 30d
  /nodetend/prod/web/window: 09:10-09:15; 11:00-11:30
expect:
  prod/web: {size: 1/6/6, replaced: 6, replacements: 1, starts-after: 10m, notice-text: [{code: batch-held, count: 1}]}

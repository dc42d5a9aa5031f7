about: With no window, a timer replaces the nodes a day and the time of the work before they reach max-age.
run: 115m
groups: {prod/web: {size: 1/2/2, zones: 1}}
parameters:
  /nodetend/prod/web/drain: "on"
  /nodetend/prod/web/max-age: 46d2h30m
expect:
  prod/web: {size: 1/2/2, replaced: 2, replacements: 1, starts-after: 1h45m}

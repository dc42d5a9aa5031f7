about: Min and max are raised together past the old max, while an entry's desired holds min down. Min comes at the entry's end.
run: 25m
groups: {prod/web: {size: 0/3/3}}
parameters: {/nodetend/prod/web/schedule: '09:01-09:20 desired=3'}
steps:
  - {at: 3m, put: {/nodetend/prod/web/max: 9, /nodetend/prod/web/min: 4}}
expect:
  prod/web: {size: 4/4/9, no-notices: [Drift Detected]}

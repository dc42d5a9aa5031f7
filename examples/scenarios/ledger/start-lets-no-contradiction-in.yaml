about: A max below the group's own min waits for the rest of the change. An entry that lowers min for a while is not that rest.
run: 1h
groups: {prod/web: {size: 3/3/6}}
parameters: {/nodetend/prod/web/min: 3, /nodetend/prod/web/max: 6, /nodetend/prod/web/schedule: "09:20-09:40 min=0"}
steps:
  - {at: 5m, put: {/nodetend/prod/web/max: 2}}
expect: {prod/web: {size: 3/3/6, notices: [Edit Waiting], no-notices: [Drift Detected]}}

about: A max that fits only an entry's min is held. Once min is written too, the group takes both.
run: 90m
groups: {prod/web: {size: 3/3/6}}
parameters: {/nodetend/prod/web/min: 3, /nodetend/prod/web/max: 6, /nodetend/prod/web/schedule: "09:05-10:00 min=0"}
steps:
  - {at: 10m, put: {/nodetend/prod/web/max: 2}}
  - {at: 30m, put: {/nodetend/prod/web/min: 1}}
expect: {prod/web: {size: 1/2/2, notices: [Setting Rejected], no-notices: [Drift Detected]}}

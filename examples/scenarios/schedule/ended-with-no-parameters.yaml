about: Every parameter is deleted in mid-period. The entry still ends, and max still follows the load down.
run: 70m
groups: {prod/web: {size: 2/3/4}}
workloads: {shop: {group: prod/web, replicas: 6, budget: 1}}
parameters: {/nodetend/prod/web/drain: on, /nodetend/prod/web/schedule: "09:05-12:00 min=7"}
steps:
  - {at: 30m, delete: [/nodetend/prod/web/drain, /nodetend/prod/web/schedule]}
  - {at: 45m, autoscaler: {group: prod/web, desired: 3}}
expect: {prod/web: {size: 2/3/4, notice-text: [{code: scaled, contains: [end of the schedule entry, 7/7/7 to 2/7/7]}]}}

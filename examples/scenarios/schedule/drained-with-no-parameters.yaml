about: Every parameter is deleted in mid-period. The entry still ends, and its nodes are still drained.
run: 70m
groups: {prod/web: {size: 2/3/4}}
workloads: {shop: {group: prod/web, replicas: 6, budget: 1}}
parameters: {/nodetend/prod/web/drain: on, /nodetend/prod/web/schedule: "09:05-12:00 min=7"}
steps: [{at: 30m, delete: [/nodetend/prod/web/drain, /nodetend/prod/web/schedule]}]
expect: {prod/web: {size: 2/4/4, protected: 0, cordoned: 0, notice-text: [{code: scaled, contains: [end of the schedule entry, drained first]}]}}

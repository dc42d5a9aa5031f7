about: nodetend replaces a group in mid-period. The new one still gets the old one's own sizes back.
run: 3h
stack: {AllowReplace: 'true'}
groups: {prod/web: {size: 2/6/12}}
workloads: {api: {group: prod/web, replicas: 4, budget: 2}}
parameters: {/nodetend/prod/web/drain: on, /nodetend/prod/web/schedule: "09:05-11:00 min=1 desired=2 max=3"}
steps: [{at: 30m, put: {/nodetend/prod/web/strategy: replace, /nodetend/prod/web/instance-type: m6i.large}}]
expect: {prod/web: {size: 2/6/12, instance-type: m6i.large}}

about: max is raised while the replacement group is being created. The autoscaler can use it two minutes later.
run: 9m
eks: {create-group: 10m}
stack: {AllowReplace: 'true'}
groups: {prod/web: {size: 1/2/4}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
  - {at: 3m, put: {/nodetend/prod/web/max: '10'}}
  - {at: 5m10s, autoscaler: {group: prod/web, add: 6}}
expect: {prod/web: {size: 1/8/10, notices: [Scaled]}}

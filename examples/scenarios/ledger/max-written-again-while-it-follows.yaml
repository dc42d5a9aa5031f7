about: Max is following desired down when someone writes the same max again. No node goes, and they are told why.
run: 1h
groups: {prod/web: {size: 2/4/6}}
parameters:
  /nodetend/prod/web/max: 6
  /nodetend/prod/web/schedule: 09:05-09:20 max=20
steps:
  - {at: 10m, autoscaler: {group: prod/web, desired: 10}}
  - {at: 40m, put: {/nodetend/prod/web/max: 6}}
expect: {prod/web: {size: 2/10/10, notice-text: [{code: max-follows, count: 2}]}}

about: A max-age that is too short gives one notice, though the autoscaler and a schedule change the size of the group.
run: 2h
groups: {prod/web: {size: 0/12/20}}
parameters:
  /nodetend/prod/web/drain: on
  /nodetend/prod/web/max-age: 2h
  /nodetend/prod/web/schedule: 09:40-10:10 min=0 desired=0
steps:
  - {at: 5m, autoscaler: {group: prod/web, add: 1}}
expect:
  prod/web: {replacements: 0, notice-text: [{code: setting-rejected, count: 1}]}

about: max is raised during someone else's update, which has no baseline. The group ends with that max.
run: 1h
eks: {outside-shrink: undershoots}
events: {lose: 1}
groups: {prod/web: {size: 1/3/6, max-unavailable: 3}}
parameters: {/nodetend/prod/web/shrink: 'on'}
steps:
  - {at: 61s, resize: {group: prod/web, min: 2}}
  - {at: 82s, update: {group: prod/web}}
  - {at: 7m, put: {/nodetend/prod/web/max: '16'}}
expect: {prod/web: {size: 2/3/16}}

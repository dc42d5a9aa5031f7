about: An entry's desired has moved max, and someone raises max further. The revert to the group's own max waits for the end.
run: 50m
groups: {prod/web: {size: 2/4/6}}
parameters: {/nodetend/prod/web/drift: revert, /nodetend/prod/web/schedule: "09:05-12:00 desired=9"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/max: 6}}
  - {at: 15m, resize: {group: prod/web, max: 12}}
expect: {prod/web: {size: 2/9/12, notices: [Scaled]}}

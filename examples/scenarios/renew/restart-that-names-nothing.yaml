about: One restart names an instance that its group does not have, and another is for a group that is not enrolled. Both are rejected.
run: 30m
groups: {prod/web: {size: 1/1/1}, prod/api: {size: 1/1/1}}
parameters: {/nodetend/prod/_defaults/drain: on, /nodetend/prod/web/enroll: on}
steps: [{at: 1m, put: {/nodetend/prod/web/restart: i-0123456789abcdef0, /nodetend/prod/api/restart: all}}]
expect:
  prod/web: {replaced: 0, notices: [Setting Rejected]}
  prod/api: {replaced: 0, notices: [Setting Rejected]}

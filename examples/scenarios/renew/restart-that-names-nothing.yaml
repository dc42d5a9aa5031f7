about: A restart names an instance that the group does not have. It is rejected.
run: 20m
groups: {prod/web: {size: 1/1/1}}
parameters: {/nodetend/prod/web/drain: on}
steps: [{at: 1m, put: {/nodetend/prod/web/restart: i-0123456789abcdef0}}]
expect: {prod/web: {replaced: 0, notices: [Setting Rejected]}}

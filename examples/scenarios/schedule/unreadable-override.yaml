about: An override that can't be read may be meant to keep nodes, so the schedule removes none.
run: 40m
groups: {dev/web: {size: 2/5/10}}
parameters: {/nodetend/dev/web/schedule: "09:10-10:30 min=0 desired=0 max=1"}
steps: [{at: 5m, put: {/nodetend/dev/web/override: "tonight min=5"}}]
expect: {dev/web: {size: 2/5/10, writes: 0, notice-text: [{code: edit-cannot-remove, contains: override can't be read}]}}

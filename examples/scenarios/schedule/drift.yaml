about: Drift is judged against the entry in force, and not against the parameter.
run: 40m
groups: {prod/web: {size: 3/5/50}}
parameters: {/nodetend/prod/web/min: 3, /nodetend/prod/web/drift: revert, /nodetend/prod/web/schedule: "09:05-12:00 min=9"}
steps: [{at: 15m, resize: {group: prod/web, min: 3}}]
expect: {prod/web: {size: 9/9/50, writes: 2, notice-text: [{code: size-reverted, contains: schedule entry}]}}

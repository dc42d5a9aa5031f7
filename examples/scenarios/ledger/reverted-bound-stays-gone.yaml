about: Someone raises min during a sale, and that is reverted. The end returns to the group's own min, and not to the reverted one.
run: 90m
groups: {prod/web: {size: 2/4/20}}
parameters: {/nodetend/prod/web/drift: revert, /nodetend/prod/web/schedule: "09:05-10:00 min=6"}
steps:
  - {at: 15m, resize: {group: prod/web, min: 9, desired: 9}}
expect: {prod/web: {size: 2/9/20, notices: [Scaled]}}

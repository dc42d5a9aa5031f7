about: An edit of max waits for an entry's end, and then someone sets another max. Theirs is newer, so it stays, and is told as drift.
run: 70m
groups: {prod/web: {size: 2/4/8}}
parameters: {/nodetend/prod/web/schedule: "09:05-09:40 max=6"}
steps:
  - {at: 10m, put: {/nodetend/prod/web/max: 13}}
  - {at: 20m, resize: {group: prod/web, max: 7}}
expect: {prod/web: {size: 2/4/7, notices: [Edit Waiting, Drift Detected]}}

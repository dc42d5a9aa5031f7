about: An override brings nodes back for a while. The night then goes on, and the morning has the evening's sizes.
run: 2h
groups: {dev/web: {size: 2/5/10}}
parameters: {/nodetend/dev/web/schedule: "09:10-10:30 min=0 desired=0 max=1"}
steps: [{at: 30m, put: {/nodetend/dev/web/override: "2026-03-02T09:30..2026-03-02T10:00 min=3"}}]
expect:
  dev/web:
    size: 2/5/10
    writes: 4
    notice-text: [{code: scaled, contains: 0/0/1 to 3/3/3}, {code: scaled, contains: 3/3/3 to 0/0/1}]

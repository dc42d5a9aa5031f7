about: An entry starts within a minute of its time, which is between two sweeps, and its notice names it.
start: 2026-03-02T18:45:00Z
run: 18m
groups: {dev/web: {size: 2/5/10}}
parameters: {/nodetend/dev/web/schedule: "Mon-Fri 19:02-07:00 min=0 desired=0 max=1"}
expect:
  dev/web: {size: 0/0/1, writes: 1, notice-text: [{code: scaled, contains: 'start of the schedule entry "Mon-Fri 19:02-07:00'}]}

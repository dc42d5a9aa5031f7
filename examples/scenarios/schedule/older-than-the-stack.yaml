about: A schedule that a new stack finds begins with its next start, and not in mid-period.
run: 1h
groups: {dev/web: {size: 2/5/10}, dev/api: {size: 2/5/10}}
parameters:
  /nodetend/dev/_defaults/enroll: on
  /nodetend/dev/_defaults/schedule: "00:00-12:00 desired=2; 09:30-12:00 max=20"
  /nodetend/dev/api/schedule: none
expect: {dev/web: {size: 2/5/20, writes: 1}, dev/api: {size: 2/5/10, writes: 0}}

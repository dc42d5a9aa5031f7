about: A pause holds a start for as long as it lasts. A period that is over by then changes nothing.
run: 2h
groups: {dev/web: {size: 2/5/10}, dev/api: {size: 2/5/10}}
parameters:
  /nodetend/dev/_defaults/paused: on
  /nodetend/dev/web/schedule: "09:10-12:00 min=0 desired=0 max=1"
  /nodetend/dev/api/schedule: "09:10-09:40 min=0 desired=0 max=1"
steps: [{at: 1h, delete: /nodetend/dev/_defaults/paused}]
expect: {dev/web: {size: 0/0/1, writes: 1, notices: [Edit Waiting]}, dev/api: {size: 2/5/10, writes: 0}}

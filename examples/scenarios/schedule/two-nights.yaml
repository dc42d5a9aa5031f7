about: Each end brings the parameters' bounds back, however often they have been applied before.
run: 1h
groups: {dev/web: {size: 2/5/10}}
parameters:
  /nodetend/dev/web/min: "2"
  /nodetend/dev/web/max: "10"
  /nodetend/dev/web/schedule: 09:10-09:20 min=0 desired=0 max=1; 09:30-09:40 min=0 desired=0 max=1
expect: {dev/web: {size: 2/5/10, lowest: 0, writes: 4}}

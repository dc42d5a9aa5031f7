about: max 100 and min 60 are written 15 minutes into a long update of 6/18/30. At least 60 nodes are in service 10 minutes later.
run: 25m
groups: {prod/web: {size: 6/18/30}}
parameters:
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/min: '6'
  /nodetend/prod/web/max: '30'
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 15m, put: {/nodetend/prod/web/max: '100', /nodetend/prod/web/min: '60'}}
expect:
  prod/web:
    nodes: at least 60
    outcomes: [InProgress]
    notices: [Scaled]

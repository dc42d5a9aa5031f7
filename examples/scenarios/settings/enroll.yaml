about: A default takes in a cluster's groups, save one that opts out. Another cluster is left alone.
run: 1h
groups:
  prod/web: {size: 1/1/2}
  prod/db: {size: 1/1/2}
  lab/web: {size: 1/1/2}
parameters:
  /nodetend/_defaults/release: latest
  /nodetend/prod/_defaults/enroll: "on"
  /nodetend/prod/db/enroll: "off"
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {release: 1.33.8-20260304, updates: 1, notices: [Update Finished]}
  prod/db: {writes: 0}
  lab/web: {writes: 0}

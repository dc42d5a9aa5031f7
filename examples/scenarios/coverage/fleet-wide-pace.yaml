about: Fleet-wide defaults take in a group with no parameter of its own, and set its pace before the update.
run: 90m
groups:
  prod/web: {size: 2/6/10}
parameters:
  /nodetend/_defaults/enroll: on
  /nodetend/_defaults/release: latest
  /nodetend/_defaults/max-unavailable: 3
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {size: 2/6/10, release: 1.33.8-20260304, updates: 1, notices: [Update Finished]}

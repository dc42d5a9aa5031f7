about: A freeze includes its last day. One group's ends at midnight; the other's cluster has a day more.
start: 2026-03-02T22:00:00Z
run: 3h
groups:
  lab/web: {size: 1/1/2}
  prod/web: {size: 1/1/2}
parameters:
  /nodetend/_defaults/enroll: "on"
  /nodetend/_defaults/release: latest
  /nodetend/_defaults/freeze: 2026-02-27..2026-03-02
  /nodetend/prod/_defaults/freeze: 2026-03-03..2026-03-03
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 90m, publish: {release: 1.33.8-20260305}}
expect:
  lab/web: {release: 1.33.8-20260305, updates: 1}
  prod/web: {updates: 0}

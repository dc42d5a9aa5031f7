about: A cluster's expedite lifts the freezes of that cluster, but not the fleet's. It lapses before a paused group is freed.
run: 3h
groups: {prod/web: {size: 1/1/3}, prod/db: {size: 1/1/3}, dev/web: {size: 1/1/3}}
parameters:
  /nodetend/_defaults/enroll: "on"
  /nodetend/_defaults/release: latest
  /nodetend/_defaults/freeze: "2026-03-02"
  /nodetend/prod/_defaults/freeze: "2026-03-02"
  /nodetend/prod/db/paused: "on"
  /nodetend/dev/web/min-age: 7d
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, put: {/nodetend/prod/_defaults/expedite: 20260304 for 90m}}
  - {at: 30m, delete: /nodetend/_defaults/freeze}
  - {at: 2h, delete: /nodetend/prod/db/paused}
expect: {prod/web: {release: 1.33.8-20260304, starts-after: 30m}, prod/db: {updates: 0}, dev/web: {updates: 0}}

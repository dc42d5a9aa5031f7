about: A security build skips the age, the window and most of the soak, but staging still goes first.
run: 3h
groups: {staging/web: {size: 1/2/4}, prod/web: {size: 1/2/4}}
parameters:
  /nodetend/_defaults/enroll: "on"
  /nodetend/_defaults/release: latest
  /nodetend/_defaults/min-age: 7d
  /nodetend/_defaults/window: Sat 02:00-06:00
  /nodetend/prod/web/after: staging/web
  /nodetend/prod/web/soak: 2d
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 30m, put: {/nodetend/_defaults/expedite: "20260304"}}
expect: {staging/web: {release: 1.33.8-20260304}, prod/web: {release: 1.33.8-20260304, notices: [Update Finished]}}

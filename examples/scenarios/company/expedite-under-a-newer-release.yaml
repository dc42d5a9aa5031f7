about: Staging could go straight on to a newer release. It first soaks the expedited one, so production gets that.
run: 3h
groups: {staging/web: {size: 1/1/3, zones: 1}, prod/web: {size: 1/1/3, zones: 1}}
parameters:
  /nodetend/_defaults/enroll: "on"
  /nodetend/_defaults/release: latest
  /nodetend/staging/web/window: "Sat 02:00-06:00"
  /nodetend/prod/web/after: staging/web
  /nodetend/prod/web/soak: 24h
  /nodetend/staging/web/min-age: 1h
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 20m, publish: {release: 1.33.8-20260311}}
  - {at: 21m, delete: [/nodetend/staging/web/min-age]}
  - {at: 40m, put: {/nodetend/_defaults/expedite: "20260304"}}
  - {at: 41m, delete: [/nodetend/staging/web/window]}
expect:
  prod/web: {release: 1.33.8-20260304, updates: 1}

about: Staging soaks a build, is rolled back from it and takes the next. Production, at another site, never takes the first.
run: 11h
sites:
  test: {groups: {staging/web: {size: 1/1/3, zones: 1}}}
  live:
    groups: {prod/web: {size: 1/1/3, zones: 1}}
    parameters: {/nodetend/prod/web/after: "test:staging/web", /nodetend/prod/web/soak: 4h, /nodetend/prod/web/window: "17:00-19:00"}
parameters: {/nodetend/_defaults/enroll: "on", /nodetend/_defaults/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 5h, site: test, put: {/nodetend/_defaults/rollback: '20260304'}}
  - {at: 6h, publish: {release: 1.33.8-20260311}}
expect: {"live:prod/web": {updates: 0}}

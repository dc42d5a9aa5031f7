about: No window is long enough for the update. It starts when the next one opens, and says that it may outlast it.
run: 5h
groups: {prod/web: {size: 2/8/12}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/window: 08:45-09:15; 11:00-11:30}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    release: 1.33.8-20260304
    starts-after: 2h
    notice-text: {code: update-started, contains: 34m}

about: A bad default window is told of once, for the fleet. It stops updates and leaves size edits working.
run: 1h
groups:
  prod/web: {size: 2/2/4}
  prod/api: {size: 2/2/4}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/api/release: latest, /nodetend/prod/api/window: always}
steps:
  - {at: 0s, put: {/nodetend/_defaults/window: weekends}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 20m, put: {/nodetend/prod/web/max: 6}}
expect:
  prod/web:
    size: 2/2/6
    updates: 0
    notice-text: [{code: setting-rejected, contains: [/nodetend/_defaults/window, weekends, Sat 02:00-06:00]}]
  prod/api: {release: 1.33.8-20260304}

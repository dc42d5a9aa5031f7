about: A weekly freeze covers the only window. The group says so once, and takes the release when it is given another window.
run: 5h
groups: {prod/web: {size: 1/1/2}}
parameters:
  /nodetend/_defaults/freeze: Fri 20:00-Mon 07:00 Europe/Berlin
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/window: sun:04:00-sun:05:00
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2h, put: {/nodetend/prod/web/window: 'sun:04:00-sun:05:00; 2026-03-02T12:00..2026-03-02T14:00'}}
expect:
  prod/web: {release: 1.33.8-20260304, starts-after: 3h, notice-text: {code: never-opens, count: 1}}

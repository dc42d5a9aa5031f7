about: A misspelt window or pause holds updates, as a bad value would.
run: 30m
groups:
  prod/web: {size: 1/1/2}
  lab/web: {size: 1/1/2}
parameters: {/nodetend/_defaults/release: latest, /nodetend/prod/web/windows: Sat 02:00-06:00, /nodetend/lab/web/pause: "on"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {updates: 0, notice-text: [{code: setting-rejected, contains: expected window}]}
  lab/web: {updates: 0, notice-text: [{code: setting-rejected, contains: expected paused}]}

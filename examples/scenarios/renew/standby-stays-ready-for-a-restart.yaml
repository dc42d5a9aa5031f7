about: The standby has gone ahead with a release that is still soaking. It goes back for a restart before the window opens, and stays.
run: 2h
eks: {profile: slow}
groups:
  prod/web: {size: 1/2/6, zones: 1, standby: {}}
  staging/web: {size: 1/1/2, zones: 1}
parameters:
  /nodetend/_defaults/release: latest
  /nodetend/staging/web/enroll: on
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: on
  /nodetend/prod/web/after: staging/web
  /nodetend/prod/web/soak: 7d
  /nodetend/prod/web/window: 10:30-10:45
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1h, put: {/nodetend/prod/web/restart: all}}
expect:
  prod/web: {release: 1.33.8-20260115, replaced: 2, outcomes: [Successful], starts-after: 90m}

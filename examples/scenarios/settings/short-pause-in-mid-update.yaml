about: Once a short pause is lifted, a desired waits only for the update, and so does not lapse.
run: 90m
groups:
  prod/web: {size: 2/8/30}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 20m, put: {/nodetend/prod/web/desired: 5}}
  - {at: 21m, put: {/nodetend/prod/web/paused: "on"}}
  - {at: 23m, put: {/nodetend/prod/web/paused: "off"}}
expect:
  prod/web: {size: 2/5/30, no-notices: [Edit Skipped]}

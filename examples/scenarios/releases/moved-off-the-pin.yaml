about: Someone else moves a group off its pin. nodetend says so and does not move it back.
run: 2h
groups:
  prod/web: {size: 1/1/2}
parameters: {/nodetend/prod/web/release: 1.33.8-20260115}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, update: {group: prod/web}}
expect:
  prod/web: {release: 1.33.8-20260304, writes: 0, notice-text: [{code: release-moved}]}

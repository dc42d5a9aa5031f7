about: A pause on the whole fleet holds an edit, whatever the group says, until it is lifted.
run: 20m
groups:
  prod/web: {size: 2/2/4}
  prod/api: {size: 2/2/4}
parameters: {/nodetend/_defaults/paused: "on", /nodetend/prod/api/paused: "on", /nodetend/prod/web/paused: "off"}
steps:
  - {at: 1m, put: {/nodetend/prod/web/desired: 4, /nodetend/prod/api/desired: 4}}
  - {at: 8m, put: {/nodetend/_defaults/paused: "off"}}
expect:
  prod/web: {size: 2/4/4, writes: 1, notice-text: [{code: edit-stopped, contains: the group is paused}]}
  prod/api: {size: 2/2/4, writes: 0}

about: min-age is written while the batch is being set. The update waits for it, and the group's own batch comes back meanwhile.
run: 15m
groups: {prod/web: {size: 1/3/6}}
parameters: {/nodetend/prod/web/pace: fast, /nodetend/prod/web/max-unavailable: "3"}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 2m, put: {/nodetend/prod/web/release: latest}}
  - {at: 2m15s, put: {/nodetend/prod/web/min-age: 1d}}
expect: {prod/web: {updates: 0, writes: 2, max-unavailable: 1}}

about: Releases come every three hours and the soak is three hours. The leader stays on each until it has soaked, so production gets them.
run: 7h30m
groups: {dev/web: {size: 1/1/4}, prod/web: {size: 1/1/4}}
parameters: {/nodetend/dev/web/release: latest, /nodetend/prod/web/release: latest, /nodetend/prod/web/after: dev/web, /nodetend/prod/web/soak: 3h}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260302}}
  - {at: 3h, publish: {release: 1.33.8-20260309}}
  - {at: 6h, publish: {release: 1.33.8-20260316}}
expect: {prod/web: {release: 1.33.8-20260309, updates: 2}}

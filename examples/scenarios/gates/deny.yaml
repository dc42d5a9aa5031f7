about: A release denied for the fleet stays denied beside a group's own list. The one after it is taken.
run: 90m
groups:
  prod/web: {size: 1/1/2}
parameters: {/nodetend/_defaults/deny: 1.33.8-20260304, /nodetend/prod/web/deny: 1.33.8-20260201, /nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 40m, publish: {release: 1.33.8-20260311}}
expect:
  prod/web: {release: 1.33.8-20260311, updates: 1}

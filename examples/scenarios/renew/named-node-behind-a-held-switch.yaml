about: A window has stopped a switch half way. A named node waits for it, and you are told.
run: 90m
groups: {prod/web: {size: 1/6/8, zones: 1, standby: {}}}
workloads: {api: {group: prod/web, replicas: 6, budget: 1}}
parameters: {/nodetend/prod/web/drain: on, /nodetend/prod/web/strategy: pair, /nodetend/prod/web/release: latest, /nodetend/prod/web/window: 09:30-09:35}
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1h, restart: {group: prod/web, nodes: 1}}
expect: {prod/web: {notice-text: [{code: restart-waits}]}}

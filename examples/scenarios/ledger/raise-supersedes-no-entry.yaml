about: An entry's cut waits for an update, and someone writes a desired above the entry's max. That is told once, and the entry has its way.
run: 90m
groups: {prod/web: {size: 0/3/8}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/schedule: "09:18-12:00 max=2"}
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 20m, put: {/nodetend/prod/web/desired: 6}}
expect: {prod/web: {size: 0/2/2, notice-text: [{code: edit-superseded, count: 0}, {code: edit-conflict, count: 1}]}}

about: A pinned group goes to its pin and stays there when a newer release comes.
run: 90m
groups:
  prod/web: {size: 1/1/2}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, put: {/nodetend/prod/web/release: 1.33.8-20260304}}
  - {at: 40m, publish: {release: 1.33.8-20260311}}
expect:
  prod/web: {release: 1.33.8-20260304, updates: 1}

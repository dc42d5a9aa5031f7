about: A group runs a listed build and has run no other. It takes the next release, although the first try at that fails.
run: 5h
groups:
  prod/web: {size: 1/4/8, zones: 1}
parameters:
  /nodetend/prod/web/release: latest
steps:
  - {at: 1m, put: {/nodetend/_defaults/rollback: '20260115'}}
  - {at: 2m, fail-updates: {group: prod/web, code: PodEvictionFailure}}
  - {at: 3m, publish: {release: 1.33.8-20260304}}
  - {at: 50m, fail-updates: {group: prod/web, code: none}}
  - {at: 55m, put: {/nodetend/prod/web/desired: '6'}}
expect: {prod/web: {release: 1.33.8-20260304}}

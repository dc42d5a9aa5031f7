about: A release is withdrawn while the execution that was about to start it is dead. No update starts.
run: 28m
groups: {prod/web: {size: 1/1/3}}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 7m, publish: {release: 1.33.8-20260304}}
  - {at: 8m, abort: {group: prod/web, state: Update}}
  - {at: 17m, publish: {release: 1.33.8-20260115}}
expect: {prod/web: {updates: 0}}

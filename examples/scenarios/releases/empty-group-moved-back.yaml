about: Someone's rollback of an empty group is over before any look sees it, and is still not undone.
run: 2h
events: {lose: 1}
groups:
  prod/web: {size: 0/0/4}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 41m, update: {group: prod/web, release: 1.33.8-20260115}}
expect:
  prod/web: {release: 1.33.8-20260115, updates: 2, notices: [Drift Detected]}

about: With drain off, a default max-age is skipped, and a group's own is rejected.
run: 20m
groups: {prod/web: {size: 1/2/3}, prod/jobs: {size: 1/2/3}}
parameters:
  /nodetend/_defaults/max-age: 30d
  /nodetend/prod/web/enroll: "on"
  /nodetend/prod/jobs/max-age: 7d
expect:
  prod/web: {writes: 0, no-notices: [Setting Rejected]}
  prod/jobs: {writes: 0, notice-text: [{type: Setting Rejected, contains: [drain to be on], count: 1}]}

about: CI jobs are marked safe-to-evict=false. An unattended update waits for them, or names them first.
run: 3h
groups: {prod/web: {size: 0/3/10}}
workloads: {job: {group: prod/web, replicas: 2, controller: none, safe-to-evict: false}}
parameters: {/nodetend/prod/web/drain: 'on', /nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    any-of:
      - {updates: 0, ready: {job: 2}, notice-text: {type: Drain Blocked, contains: job-}}
      - {updates: 1, notice-text: {code: update-started, contains: [job-1, job-2], before-loss-of: job}}

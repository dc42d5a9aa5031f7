about: Every parameter is deleted in mid-update. The group's own update settings still come back.
run: 1h
groups: {prod/web: {size: 6/18/30, max-unavailable: 10%, update-strategy: DEFAULT}}
workloads: {api: {group: prod/web, replicas: 36, budget: 12}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/pace: fast, /nodetend/prod/web/drain: "on"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: upgrade}, delete: [/nodetend/prod/web/release, /nodetend/prod/web/pace, /nodetend/prod/web/drain]}
expect: {prod/web: {size: 6/18/30, release: 1.33.8-20260304, max-unavailable: 10%, update-strategy: DEFAULT, notices: [Update Finished]}}

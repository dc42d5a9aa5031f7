about: Someone else takes two groups back to an older release. Only the one whose setting is written again moves on.
run: 2h
groups:
  prod/web: {size: 1/1/2, release: 1.33.8-20260227}
  lab/web: {size: 1/1/2, release: 1.33.8-20260227}
parameters: {/nodetend/prod/web/release: latest, /nodetend/lab/web/release: latest}
steps:
  - {at: 1m, update: {group: prod/web, release: 1.33.8-20260115}}
  - {at: 1m, update: {group: lab/web, release: 1.33.8-20260115}}
  - {at: 1h, put: {/nodetend/lab/web/release: latest}}
expect:
  prod/web: {release: 1.33.8-20260115, writes: 0, notices: [Drift Detected]}
  lab/web: {release: 1.33.8-20260227, updates: 2, notices: [Drift Detected]}

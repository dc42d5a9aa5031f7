about: A composite alarm fires for a minute between two sweeps. It blocks the release for both later stages.
run: 3h
groups:
  lab/web: {size: 1/1/2}
  staging/web: {size: 1/1/2}
  prod/web: {size: 1/1/2}
parameters:
  /nodetend/_defaults/release: latest
  /nodetend/lab/web/alarms: lab-health
  /nodetend/staging/web/after: lab/web
  /nodetend/prod/web/after: staging/web
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 51m, alarm: {name: lab-health, state: ALARM, composite: true}}
  - {at: 52m, alarm: {name: lab-health, state: OK, composite: true}}
expect:
  lab/web: {release: 1.33.8-20260304}
  staging/web: {updates: 0, notice-text: [{code: blocked, contains: [lab-health, lab/web]}]}
  prod/web: {updates: 0, notice-text: [{code: blocked, contains: [lab-health, lab/web]}]}

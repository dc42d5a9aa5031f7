about: A window opens between two sweeps. A timer starts a release and a recycle, once their alarms and stages have been checked again.
run: 24m
stack: {SweepMinutes: 30, AllowSelfManaged: true, AllowLaunchTemplates: true}
groups:
  lab/web: {size: 1/1/2, release: 1.33.8-20260304}
  prod/web: {size: 1/1/2}
  prod/own: {size: 1/1/2, self-managed: true, real-name: own, launch-template: with-type}
parameters: {/nodetend/prod/_defaults/window: "Mon 09:22-10:00", /nodetend/prod/_defaults/concurrency: "2"}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1s, alarm: {name: lab-health, state: INSUFFICIENT_DATA}}
  - {at: 1m, put: {/nodetend/lab/web/alarms: lab-health}}
  - {at: 3m, alarm: {name: lab-health, state: OK}}
  - {at: 4m, put: {/nodetend/prod/web/after: lab/web, /nodetend/prod/web/soak: 5m, /nodetend/prod/web/release: latest}}
  - {at: 5m, put: {/nodetend/prod/own/asg: own, /nodetend/prod/own/drain: "on", /nodetend/prod/own/instance-type: m6i.large}}
expect:
  prod/web: {starts-after: 22m, notice-text: [{code: update-started}]}
  prod/own: {notice-text: [{code: update-started}]}

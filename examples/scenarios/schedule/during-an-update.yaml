about: A start raises the group in mid-update, and the end returns max to what it was without the surge.
run: 80m
groups: {prod/web: {size: 2/4/6}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/schedule: "09:12-10:10 min=9 max=15"}
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 72m, autoscaler: {group: prod/web, desired: 6}}
expect:
  prod/web:
    size: 2/6/6
    release: 1.33.8-20260304
    no-notices: [Drift Detected]
    notice-text: [{code: scaled, contains: [to 9/9/15, start of the schedule entry, work under way]}]

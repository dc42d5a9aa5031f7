about: >-
  By the rule of thumb the update takes 28 minutes, and 35 are left. The group's last one, which someone else started, took longer,
  so it waits for the next window.
run: 9h
groups: {prod/web: {size: 2/6/9}}
parameters: {/nodetend/prod/web/enroll: "on", /nodetend/prod/web/window: 11:00-13:00; 15:00-17:00}
steps:
  - {at: 1m, update: {group: prod/web, release: 1.33.8-20260227}}
  - {at: 2h, publish: {release: 1.33.8-20260304}}
  - {at: 3h25m, put: {/nodetend/prod/web/release: latest}}
  - {at: 5h, put: {/nodetend/prod/web/deny: "20260304"}}
expect:
  prod/web: {release: 1.33.8-20260227, updates: 1, notices: [Update Finished]}

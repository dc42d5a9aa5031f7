about: An AL2 group takes the last AL2 release and stays on 1.32. One notice says that no more will come.
run: 2d
eks: {follows-cluster: true}
groups:
  prod/web: {size: 1/2/4, ami-type: AL2_x86_64, kubernetes: '1.32', release: 1.32.9-20251016}
  prod/api: {size: 1/2/4}
parameters: {/nodetend/prod/_defaults/enroll: 'on', /nodetend/prod/_defaults/release: latest}
steps:
  - {at: 1m, publish: {ami-type: AL2_x86_64, kubernetes: '1.32', release: 1.32.9-20251209}}
  - {at: 12h, publish: {release: 1.33.8-20260311}}
  - {at: 36h, publish: {release: 1.33.8-20260326}}
expect:
  prod/web:
    release: 1.32.9-20251209
    updates: 1
    notice-text: {code: end-of-life, contains: AL2_x86_64, count: 1}
  prod/api:
    updates: 2
    no-notices: [Update Blocked]

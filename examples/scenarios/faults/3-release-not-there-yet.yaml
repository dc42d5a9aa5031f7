about: The pointer names a release that the Region gets four hours later. It is then taken unattended.
run: 2d
groups: {prod/web: {size: 1/2/4, ami-type: BOTTLEROCKET_x86_64, release: 1.50.0-aaaaaaaa}}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, refuse-release: 1.51.0-bbbbbbbb}
  - {at: 2m, publish: {release: 1.51.0-bbbbbbbb}}
  - {at: 4h, accept-release: 1.51.0-bbbbbbbb}
expect:
  prod/web:
    release: 1.51.0-bbbbbbbb
    updates: 1
    starts-after: 4h
    no-notices: [Release Blocked, Update Failed]
    notice-text: {type: Update Blocked, count: 1}

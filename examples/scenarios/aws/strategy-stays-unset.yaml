about: Setting max-unavailable leaves the update strategy as it was, so a group that has none shows Terraform no change.
run: 2h
groups:
  prod/web: {size: 1/2/4}
  test/api: {size: 1/2/4, update-strategy: DEFAULT}
parameters: {/nodetend/_defaults/max-unavailable: "2", /nodetend/prod/web/release: latest, /nodetend/test/api/release: latest}
steps: [{at: 1m, publish: {release: 1.33.8-20260304}}]
expect:
  prod/web: {size: 1/2/4, release: 1.33.8-20260304, max-unavailable: 2, update-strategy: none}
  test/api: {size: 1/2/4, release: 1.33.8-20260304, max-unavailable: 2, update-strategy: DEFAULT}

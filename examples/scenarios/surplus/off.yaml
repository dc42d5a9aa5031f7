about: With shrink off, nodetend starts the update and leaves the surplus to EKS.
run: 1h
groups:
  prod/web: {size: 2/2/4}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/shrink: "off"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {size: 2/2/4, release: 1.33.8-20260304, writes: 1, no-notices: [Surplus Removed, Shrink Skipped]}

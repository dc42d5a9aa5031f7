about: EKS refuses to create the new group with a release that it does not have. That is told, and the old group is left alone.
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/3/6}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace, /nodetend/prod/web/release: latest}
steps:
  - {at: 0s, refuse-release: 1.33.8-20260304}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {size: 1/3/6, writes: 0, notice-text: [{code: release-refused, contains: EKS refused to create}]}

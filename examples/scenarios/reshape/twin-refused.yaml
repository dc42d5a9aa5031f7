about: A twin that EKS refuses to create counts as a try, and the old group is left alone.
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 1/3/6}
parameters: {/nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace, /nodetend/prod/web/release: latest}
steps:
  - {at: 0s, refuse-release: 1.33.8-20260304}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {size: 1/3/6, writes: 0, notice-text: [{type: Update Failed, contains: [EKS did not create, try 1 of 3]}]}

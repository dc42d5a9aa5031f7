about: An update takes half a day. A second execution takes over from the first, and still removes the surplus.
run: 14h
eks: {replace: 1h}
groups:
  prod/web: {size: 2/12/20}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web:
    size: 2/12/20
    release: 1.33.8-20260304
    updates: 1
    notices: [Surplus Removed, Update Finished]
    no-notices: [Step Failed]

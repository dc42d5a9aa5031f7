about: Three edits become one EKS call, then a new AMI rolls out and its surplus goes in one step.
run: 80m
groups:
  prod/web: {size: 3/5/50, max-unavailable: 33%}
parameters:
  /nodetend/prod/web/release: latest
steps:
  - at: 1m
    put:
      /nodetend/prod/web/min: "40"
      /nodetend/prod/web/desired: "50"
      /nodetend/prod/web/max: "100"
  - at: 10m
    publish: {release: 1.33.8-20260304}
expect:
  prod/web:
    size: 40/50/100
    release: 1.33.8-20260304
    updates: 1
    notices: [Scaled, Update Started, Surplus Removed, Update Finished]

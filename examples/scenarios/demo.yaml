about: Three size edits become one EKS call. Then a new AMI reaches 18 nodes in one batch.
passes-without: The demo invites a run with --without, which should not end in failures. Its CLI test checks the rest.
run: 2h
eks: {profile: observed}
groups:
  prod/jobs: {size: 3/5/50}
  prod/web: {size: 6/18/30}
workloads:
  api: {group: prod/web, replicas: 36, budget: 12}
parameters:
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/pace: fast
  /nodetend/prod/web/drain: "on"
steps:
  - at: 1m
    put:
      /nodetend/prod/jobs/min: "40"
      /nodetend/prod/jobs/desired: "50"
      /nodetend/prod/jobs/max: "100"
  - at: 10m
    publish: {release: 1.33.8-20260304}
expect:
  prod/web:
    size: 6/18/30
    release: 1.33.8-20260304
    updates: 1
    max-unavailable: 1
    lowest-ready: {api: 24}

about: A min that plain EKS refuses is applied. Then a pair of groups switches to a new AMI, in its window.
passes-without: The demo invites a run with --without, which should not end in failures. Its CLI test checks the rest.
run: 3h
groups:
  prod/jobs: {size: 3/5/50}
  # 33% is the default of the Terraform module.
  prod/web: {size: 6/45/60, max-unavailable: 33%, standby: {}}
workloads:
  api: {group: prod/web, replicas: 90, budget: 30}
parameters:
  /nodetend/prod/web/release: latest
  /nodetend/prod/web/strategy: pair
  /nodetend/prod/web/drain: "on"
  /nodetend/prod/web/pace: fast
  /nodetend/prod/web/window: 09:45-11:00
steps:
  - {at: 1m, resize: {group: prod/jobs, min: 40}}
  - {at: 2m, put: {/nodetend/prod/jobs/min: "40"}}
  - {at: 10m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {size: 6/45/60, release: 1.33.8-20260304, nodes: 45}

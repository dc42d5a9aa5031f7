about: One group is degraded, one has lost its Auto Scaling group, and one has an AMI type that gets no more releases.
run: 22m
groups:
  prod/degraded: {size: 1/1/4, zones: 1, status: DEGRADED}
  prod/lost: {size: 1/1/4, zones: 1}
  old/web: {size: 1/1/4, zones: 1, kubernetes: "1.32", ami-type: AL2_x86_64}
parameters: {/nodetend/prod/degraded/max: "4", /nodetend/prod/lost/max: "4", /nodetend/old/web/release: latest}
steps:
  - {at: 1m, delete-asg: prod/lost}
expect:
  prod/degraded: {writes: 0, notices: [Group Unhealthy]}
  prod/lost: {writes: 0, notices: [Group Unhealthy]}
  old/web: {writes: 0, notices: [Update Blocked]}

about: A new instance type goes through a new version of the group's launch template.
run: 50m
stack: {AllowLaunchTemplates: "true"}
# EKS must not have removed the surplus by the time that a sweep takes over.
eks: {scale-down-step: 4m}
groups:
  prod/web: {size: 1/2/4, zones: 2, max-unavailable: 2, launch-template: with-type}
steps:
  - {at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}
expect:
  prod/web:
    size: 1/2/4
    instance-type: m6i.large
    template-versions: 2
    updates: 1
    lowest: 2
    notices: [Update Started, Update Finished, Surplus Removed]

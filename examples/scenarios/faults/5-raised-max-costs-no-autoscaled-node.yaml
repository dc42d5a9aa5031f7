about: max is raised in mid-update, and the autoscaler uses it. EKS's scale-down does not cost the group those nodes.
run: 1h
groups: {prod/web: {size: 0/2/2, zones: 1, max-unavailable: 2}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/shrink: "off"}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 3m, put: {/nodetend/prod/web/max: "9"}}
  - {at: 4m, autoscaler: {group: prod/web, add: 3}}
expect: {prod/web: {size: 0/5/9, notices: [Scaled, Update Finished]}}

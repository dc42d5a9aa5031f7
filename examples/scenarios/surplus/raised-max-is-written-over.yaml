about: EKS's scale-down writes over a max that was raised meanwhile. The surge that is left is not taken for an autoscaler's nodes.
run: 1h
eks:
  profile: observed
  setup: 4m
  surge-gap: 30s
  tail: 90s
  replace: 3m
  scale-down-step: 30s
  old-nodes: replaced
  surge: least
  restores-size: false
  marks-new-nodes: false
  outside-shrink: relaunches
groups: {prod/api: {size: 1/1/5, max-unavailable: 4, zones: 1}}
parameters: {/nodetend/prod/api/release: latest, /nodetend/prod/api/shrink: after-update}
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/api, phase: scale-down}, put: {/nodetend/prod/api/desired: =1, /nodetend/prod/api/max: 8}}
expect: {prod/api: {size: 1/1/8}}

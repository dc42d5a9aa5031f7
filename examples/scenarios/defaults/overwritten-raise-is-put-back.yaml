about: The autoscaler raises the group while EKS is applying a smaller raise. Its size is put back.
run: 10m
groups: {prod/api: {size: 1/3/20}}
steps:
  - {at: 1m, put: {/nodetend/prod/api/min: 5}}
  - {at: 1m12s, autoscaler: {group: prod/api, desired: 9}}
expect: {prod/api: {size: 5/9/20, nodes: 9, notice-text: {code: desired-put-back, contains: 9 to 5, count: 1}}}

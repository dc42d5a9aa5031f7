about: A min above the max parameter is written in the night. It is rejected before the morning, and does not keep the group at zero.
run: 2h
groups: {dev/web: {size: 2/5/10}}
parameters: {/nodetend/dev/web/max: "10", /nodetend/dev/web/schedule: "09:10-10:30 min=0 desired=0 max=1"}
steps: [{at: 30m, put: {/nodetend/dev/web/min: 12}}]
expect:
  dev/web:
    size: 2/5/10
    writes: 2
    notice-text: [{type: Setting Rejected, contains: ends with the min from before it, count: 1}]

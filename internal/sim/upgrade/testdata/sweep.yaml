about: An edit of a default reaches three clusters through the sweep queue, first as an ask and then as a part for each.
run: 9m
stack: {SweepCallsPerSecond: "1"}
groups:
  dev/web: {size: 1/1/4, zones: 1}
  lab/web: {size: 1/1/4, zones: 1}
  prod/web: {size: 1/1/4, zones: 1}
parameters: {/nodetend/_defaults/paused: "on"}
steps:
  - {at: 20s, put: {/nodetend/dev/web/max: "5", /nodetend/lab/web/max: "5", /nodetend/prod/web/max: "5"}}
  - {at: 2m, put: {/nodetend/_defaults/paused: "off"}}
expect:
  dev/web: {size: 1/1/5, writes: 1, notices: [Scaled]}
  lab/web: {size: 1/1/5, writes: 1, notices: [Scaled]}
  prod/web: {size: 1/1/5, writes: 1, notices: [Scaled]}

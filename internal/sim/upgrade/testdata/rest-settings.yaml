about: Rejected values, drift, and edits that wait for a pause or a dry run stand through several sweeps. Then the pause ends.
run: 27m
groups:
  prod/bad: {size: 1/1/4, zones: 1}
  prod/drifted: {size: 1/1/4, zones: 1}
  prod/paused: {size: 1/1/4, zones: 1}
  prod/dry: {size: 1/1/4, zones: 1}
parameters:
  /nodetend/prod/bad/desired: three
  /nodetend/prod/bad/windows: Sat 02:00-06:00
  /nodetend/prod/bad/schedule: Mon 09:00-18:00 min=9 max=4
  /nodetend/prod/_defaults/pace: quickly
  /nodetend/prod/nowhere/max: "4"
  /nodetend/prod/drifted/max: "4"
  /nodetend/prod/paused/paused: "on"
  /nodetend/prod/dry/dry-run: "on"
steps:
  - {at: 1m, resize: {group: prod/drifted, max: 9}}
  - {at: 1m, put: {/nodetend/prod/paused/min: "2", /nodetend/prod/dry/min: "2"}}
  - {at: 18m, put: {/nodetend/prod/paused/paused: "off"}}
expect:
  prod/bad: {writes: 0, notices: [Setting Rejected]}
  prod/drifted: {size: 1/1/9, writes: 0, notices: [Drift Detected]}
  prod/paused: {size: 2/2/4, writes: 1, notices: [Edit Waiting, Scaled]}
  prod/dry: {writes: 0, notices: [Dry Run]}

about: An edit of desired still waits as an entry ends, and lapses in a pause. The nodes that the entry took come back all the same.
run: 45m
groups: {prod/web: {size: 0/8/20, release: 1.33.8-20260111}}
parameters: {/nodetend/prod/web/schedule: 2026-03-02T09:02..2026-03-02T09:15 desired=2 max=7}
steps:
  - {at: 5m, put: {/nodetend/prod/web/desired: =9}}
  - {at: 6m, put: {/nodetend/prod/web/paused: on}}
  - {at: 30m, put: {/nodetend/prod/web/paused: off}}
expect: {prod/web: {nodes: 8 to 9, writes: at least 2}}

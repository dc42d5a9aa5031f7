about: A marked pod keeps its own node past max-age. The other nodes are replaced.
run: 1h
groups: {prod/web: {size: 1/4/20}}
workloads: {job: {group: prod/web, controller: Job, do-not-disrupt: true, ends-at: 3d}}
parameters: {/nodetend/prod/web/drain: on, /nodetend/prod/web/max-age: 2h}
expect: {prod/web: {replaced: 3, notices: [Update Finished, Drain Blocked]}}

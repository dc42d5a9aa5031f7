about: A managed group protects its new instances, so the surge of an update could never be scaled in. The update is held.
run: 2h
groups: {prod/web: {size: 1/3/6, protects-new-instances: true}}
parameters: {/nodetend/prod/web/release: latest}
steps: [{at: 1m, publish: {release: 1.33.8-20260304}}]
expect:
  prod/web: {size: 1/3/6, nodes: 3, writes: 0, notice-text: [{code: protects-new-instances}]}

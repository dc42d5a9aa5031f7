about: max-unavailable is set on the group before the update, so EKS adds ten nodes and not six.
run: 1h
groups:
  prod/web: {size: 2/20/30}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/max-unavailable: 50%}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {size: 2/20/30, updates: 1, lowest: 20, notice-text: [{code: surplus-removed, contains: 2/30/40 to 2/20/30}]}

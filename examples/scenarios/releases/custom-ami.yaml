about: AWS publishes no release for a custom AMI. The group is told why, and its size edits work.
run: 20m
groups:
  prod/web: {size: 2/2/4, ami-type: CUSTOM}
steps:
  - {at: 1m, put: {/nodetend/prod/web/release: latest, /nodetend/prod/web/min: 3}}
expect:
  prod/web: {size: 3/3/4, updates: 0, notice-text: [{code: setting-rejected, contains: custom AMI}]}

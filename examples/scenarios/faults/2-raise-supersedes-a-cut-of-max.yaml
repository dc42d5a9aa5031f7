about: In mid-update max is cut to 8, and four minutes later desired is raised to 10. The raise comes at once, and the older cut is dropped.
run: 50m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
groups: {prod/web: {size: 2/6/12}}
steps:
  - {at: 1s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/release: latest}}
  - {at: 4m, put: {/nodetend/prod/web/max: '8'}}
  - {at: 8m, put: {/nodetend/prod/web/desired: '10'}}
expect: {prod/web: {size: 2/10/12, notices: [Edit Skipped, Scaled]}}

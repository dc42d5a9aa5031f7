about: A pause that lacks the level _defaults holds its cluster's groups, and no others, until it is deleted.
run: 30m
groups: {prod/web: {size: 1/3/5}, lab/web: {size: 1/3/5}, test/web: {size: 1/3/5}}
steps:
  - {at: 1m, put: {/nodetend/prod/paused: 'on', /nodetend/test/paused: 'on'}}
  - {at: 2m, put: {/nodetend/prod/web/desired: '4', /nodetend/lab/web/desired: '4', /nodetend/test/web/desired: '4'}}
  - {at: 15m, delete: /nodetend/test/paused}
expect:
  prod/web: {size: 1/3/5, writes: 0, notice-text: [{code: setting-rejected, contains: [/nodetend/prod/paused, is held]}]}
  lab/web: {size: 1/4/5}
  test/web: {size: 1/4/5}

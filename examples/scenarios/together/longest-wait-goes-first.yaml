about: Five groups with a short max-age always have work. The last of them, and a release for a sixth, still get their turn.
run: 80m
groups:
  prod/a: {size: 1/5/9}
  prod/b: {size: 1/5/9}
  prod/c: {size: 1/5/9}
  prod/d: {size: 1/5/9}
  prod/e: {size: 1/5/9}
  prod/web: {size: 1/1/9, zones: 1}
parameters:
  /nodetend/prod/_defaults/enroll: on
  /nodetend/prod/_defaults/drain: on
  /nodetend/prod/_defaults/max-age: 1h
  /nodetend/prod/web/max-age: off
  /nodetend/prod/web/release: latest
steps:
  - {at: 5m, publish: {release: 1.33.8-20260304}}
expect:
  prod/e: {replaced: 5}
  prod/web: {updates: 1}

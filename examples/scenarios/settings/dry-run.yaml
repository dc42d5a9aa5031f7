about: A dry run says what it would do about an edit and a release, and writes nothing.
run: 30m
groups:
  prod/web: {size: 2/2/4}
parameters: {/nodetend/prod/web/dry-run: "on", /nodetend/prod/web/release: latest}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, put: {/nodetend/prod/web/min: 3}}
expect:
  prod/web:
    writes: 0
    notice-text:
      - {code: dry-run-edit, contains: 2/2/4 to 3/3/4}
      - {code: dry-run, contains: from 1.33.8-20260115 to 1.33.8-20260304}

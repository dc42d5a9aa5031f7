about: Two groups that wait for an outsider's edit.
run: 30d
groups:
  prod/web: {size: 1/1/6, real-name: web-20260302090000}
  prod/batch: {size: 0/1/5}

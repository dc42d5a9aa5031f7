about: A group that waits for an outsider's edit.
run: 30d
groups:
  prod/batch: {size: 0/1/5}

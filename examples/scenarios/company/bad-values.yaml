about: A bad value of each setting is rejected once, and holds what it governs.
run: 1h
groups:
  a/bake: {size: 1/1/3}
  a/on-alarm: {size: 1/1/3}
  a/expedite: {size: 1/1/3}
  a/approval: {size: 1/1/3}
  a/approved: {size: 1/1/3}
  a/after: {size: 1/1/3}
  b/kubernetes: {size: 1/1/3, kubernetes: "1.32"}
parameters:
  /nodetend/a/_defaults/release: latest
  /nodetend/a/expedite/min-age: 7d
  /nodetend/a/approved/approval: required
steps:
  - at: 1m
    put:
      /nodetend/a/bake/bake: an hour
      /nodetend/a/on-alarm/on-alarm: undo
      /nodetend/a/expedite/expedite: 20260304 for ever
      /nodetend/a/approval/approval: "on"
      /nodetend/a/approved/approved: 20260304, all
      /nodetend/a/after/after: "test:staging/web"
      /nodetend/b/kubernetes/kubernetes: "1.33"
  - {at: 2m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, upgrade-cluster: {cluster: b, kubernetes: "1.33"}}
expect:
  a/bake: {writes: 0, notice-text: {type: Setting Rejected, contains: bake/bake, count: 1}}
  a/on-alarm: {writes: 0, notice-text: {type: Setting Rejected, contains: "notify, halt or rollback", count: 1}}
  a/expedite: {writes: 0, notice-text: {type: Setting Rejected, contains: expedite/expedite, count: 1}}
  a/approval: {writes: 0, notice-text: {type: Setting Rejected, contains: off or required, count: 1}}
  a/approved: {writes: 0, notice-text: {type: Setting Rejected, contains: approved/approved, count: 1}}
  a/after: {writes: 0, notice-text: {type: Setting Rejected, contains: no HubTableArn, count: 1}}
  b/kubernetes: {writes: 0, notice-text: {type: Setting Rejected, contains: off or cluster, count: 1}}

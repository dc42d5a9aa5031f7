about: Two short outages of the hub wake nobody, and a circle through three sites is named only once.
run: 2h
sites:
  x: {groups: {a/web: {size: 1/1/3, zones: 1}}, parameters: {/nodetend/a/web/after: "z:c/*"}}
  y: {groups: {b/web: {size: 1/1/3, zones: 1}}, parameters: {/nodetend/b/web/after: "x:a/web"}}
  z: {groups: {c/web: {size: 1/1/3, zones: 1}}, parameters: {/nodetend/c/web/after: "y:b/web"}}
parameters: {/nodetend/_defaults/release: latest, /nodetend/_defaults/enroll: "on"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 30m, hub: unreachable}
  - {at: 36m, hub: granted}
  - {at: 50m, hub: unreachable}
  - {at: 56m, hub: granted}
expect: {"x:a/web": {notice-text: {type: Setting Rejected, count: 1}, no-notices: [Update Blocked]}}

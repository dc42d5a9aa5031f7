about: Two groups share one slot, and each fits the window alone. The one that had to queue waits for the next window.
run: 6h
groups: {prod/web: {size: 2/6/9}, prod/api: {size: 2/6/9}}
parameters: {/nodetend/_defaults/window: 10:00-10:50; 13:00-13:50, /nodetend/prod/web/release: latest, /nodetend/prod/api/enroll: "on"}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: scale-up}, put: {/nodetend/prod/api/release: latest}}
expect:
  prod/web: {release: 1.33.8-20260304, starts-after: 1h}
  prod/api: {release: 1.33.8-20260304, starts-after: 4h}

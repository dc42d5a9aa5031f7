about: staging/* takes in an AL2 group, which gets no more releases. Its follower says that it waits for that one.
run: 3h
groups:
  staging/web: {size: 1/1/3, zones: 1}
  staging/old: {size: 1/1/3, zones: 1, kubernetes: "1.32", ami-type: AL2_x86_64}
  prod/web: {size: 1/1/3, zones: 1}
parameters:
  /nodetend/_defaults/enroll: "on"
  /nodetend/_defaults/release: latest
  /nodetend/prod/web/after: "staging/*"
  /nodetend/prod/web/soak: 10m
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304, ami-type: AL2023_x86_64_STANDARD}}
expect:
  prod/web: {updates: 0, notice-text: {code: idle-leader, contains: staging/old, count: 1}}

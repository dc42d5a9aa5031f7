about: Where EKS's own steps are minutes apart, pods that take two minutes to start get as long from the shrink.
passes-without: Plain EKS gets this right, and nodetend must do no worse.
run: 50m
eks: {profile: observed}
groups: {prod/web: {size: 1/1/3}}
workloads:
  app1: {group: prod/web, replicas: 2, budget: 1, startup: 2m}
  app2: {group: prod/web, replicas: 2, budget: 1, startup: 2m}
  app3: {group: prod/web, replicas: 2, budget: 1, startup: 2m}
  app4: {group: prod/web, replicas: 2, budget: 1, startup: 2m}
  app5: {group: prod/web, replicas: 2, budget: 1, startup: 2m}
  app6: {group: prod/web, replicas: 2, budget: 1, startup: 2m}
parameters: {/nodetend/prod/web/release: latest}
steps: [{at: 14m, publish: {release: 1.33.8-20260304}}]
expect: {prod/web: {nodes: 1, lowest-ready: {app1: 1, app2: 1, app3: 1, app4: 1, app5: 1, app6: 1}}}

about: At the Terraform module's 33%, only the empty surplus nodes go two at a time, and no app loses both pods.
passes-without: Plain EKS takes one node at a time.
run: 1h
seed: 17
groups: {prod/web: {size: 1/4/6, max-unavailable: 33%}}
workloads:
  app1: {group: prod/web, replicas: 2, budget: 1}
  app2: {group: prod/web, replicas: 2, budget: 1}
  app3: {group: prod/web, replicas: 2, budget: 1}
  app4: {group: prod/web, replicas: 2, budget: 1}
  app5: {group: prod/web, replicas: 2, budget: 1}
  app6: {group: prod/web, replicas: 2, budget: 1}
  app7: {group: prod/web, replicas: 2, budget: 1}
  app8: {group: prod/web, replicas: 2, budget: 1}
parameters: {/nodetend/prod/web/release: latest}
steps: [{at: 14m, publish: {release: 1.33.8-20260304}}]
expect:
  prod/web:
    size: 1/4/6
    nodes: 4
    lowest-ready: {app1: 1, app2: 1, app3: 1, app4: 1, app5: 1, app6: 1, app7: 1, app8: 1}

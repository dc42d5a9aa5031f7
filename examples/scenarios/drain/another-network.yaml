about: Each cluster is drained by the function that reaches it. A name that no function has removes no node, and says what to do.
drain-functions: {vpc-b: [private]}
groups:
  public/web: {size: 1/3/4}
  private/web: {size: 1/3/4}
  mistyped/web: {size: 1/3/4}
workloads:
  api: {group: private/web, replicas: 4, budget: 1}
parameters:
  /nodetend/_defaults/drain: "on"
  /nodetend/_defaults/drain-via: vpc-b
  /nodetend/public/_defaults/drain-via: default
  /nodetend/mistyped/_defaults/drain-via: vpc-c
steps:
  - {at: 1m, put: {/nodetend/public/web/desired: "2", /nodetend/private/web/desired: "2", /nodetend/mistyped/web/desired: "2"}}
expect:
  public/web: {size: 1/2/4}
  private/web: {size: 1/2/4, cordoned: 0}
  mistyped/web:
    size: 1/3/4
    notice-text: [{code: cut-abandoned, contains: deploy drain.yaml with Name=vpc-c}]
    no-notices: [Step Failed]

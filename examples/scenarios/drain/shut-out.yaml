about: Nothing is removed from a cluster that is unreachable, or that denies access.
groups:
  far/web: {size: 1/4/10}
  new/web: {size: 1/4/10}
  shy/web: {size: 1/4/10}
parameters: {/nodetend/_defaults/drain: "on"}
steps:
  - {at: 0s, access: {cluster: far, state: unreachable}}
  - {at: 0s, access: {cluster: new, state: unauthorized}}
  - {at: 0s, access: {cluster: shy, state: forbidden}}
  - {at: 1m, put: {/nodetend/far/web/desired: "=2", /nodetend/new/web/desired: "=2", /nodetend/shy/web/desired: "=2"}}
expect:
  far/web: {size: 1/4/10, notices: [Drain Blocked]}
  new/web: {size: 1/4/10, notices: [Drain Blocked]}
  shy/web: {size: 1/4/10, notices: [Drain Blocked]}

about: An update that someone else started takes the cluster's only slot. A cluster with two has one to spare.
run: 45m
groups:
  prod/db: {size: 2/12/20}
  prod/web: {size: 1/1/2}
  lab/db: {size: 2/12/20}
  lab/web: {size: 1/1/2}
parameters: {/nodetend/prod/web/release: latest, /nodetend/lab/web/release: latest, /nodetend/lab/_defaults/concurrency: 2}
steps:
  - {at: 0s, update: {group: prod/db}}
  - {at: 0s, update: {group: lab/db}}
  - {at: 1m, publish: {release: 1.33.8-20260304}}
expect:
  prod/web: {updates: 0}
  lab/web: {updates: 1}

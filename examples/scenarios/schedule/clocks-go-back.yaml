about: The hour from 02:00 comes twice in Berlin. The entry is applied once, and the autoscaler's nodes stay in the second.
start: 2026-10-24T23:50:00Z
run: 2h
groups: {dev/web: {size: 2/5/10}}
parameters: {/nodetend/dev/web/schedule: "Sun 02:10-02:40 Europe/Berlin desired=3"}
steps: [{at: 1h, autoscaler: {group: dev/web, desired: 8}}]
expect: {dev/web: {size: 2/8/10, writes: 2, lowest: 3}}

about: Max moves only as far as the entry's min needs. A larger max is applied at once, and is what remains.
run: 1h
groups: {prod/web: {size: 1/2/4}, prod/api: {size: 1/2/4}}
steps:
  - {at: 1m, put: {/nodetend/prod/_defaults/enroll: on, /nodetend/prod/_defaults/schedule: "09:05-09:40 min=6"}}
  - {at: 20m, put: {/nodetend/prod/api/max: 9}}
expect: {prod/web: {size: 1/6/6, writes: 2, highest: 6}, prod/api: {size: 1/6/9, writes: 3}}

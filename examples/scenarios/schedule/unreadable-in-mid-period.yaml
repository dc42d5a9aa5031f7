about: An entry stays in force past its end while the schedule can't be read, and ends when the value is fixed.
run: 2h
groups: {prod/web: {size: 3/5/50}, prod/api: {size: 3/5/50}}
steps:
  - {at: 1m, put: {/nodetend/prod/web/schedule: "09:00-09:30 min=9", /nodetend/prod/api/schedule: "09:00-09:30 min=9"}}
  - {at: 10m, put: {/nodetend/prod/web/schedule: "09:00-09:30 min=9; Mon 10:00 min=2", /nodetend/prod/api/schedule: "09:00-09:30 mni=9"}}
  - {at: 90m, put: {/nodetend/prod/api/schedule: "09:00-09:30 min=9"}}
expect:
  prod/web: {size: 9/9/50, writes: 1, notice-text: [{type: Setting Rejected, contains: 'entry "Mon 10:00 min=2"', count: 1}]}
  prod/api: {size: 3/9/50, writes: 2}

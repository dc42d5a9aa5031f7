about: A new image sets off the group's alarm, and the previous image is written back. The alarm does not hold the way back.
run: 2h
stack: {AllowLaunchTemplates: 'true'}
images: [{id: ami-0123456789abcdef0}]
groups:
  prod/web: {size: 1/3/5, ami-type: CUSTOM, image: ami-0aaaaaaaaaaaaaaaa, max-unavailable: 3}
parameters: {/nodetend/prod/web/alarms: web-5xx}
steps:
  - {at: 1m, put: {/nodetend/prod/web/image: ami-0123456789abcdef0}}
  - {at: 30m, alarm: {name: web-5xx, state: ALARM}}
  - {at: 35m, put: {/nodetend/prod/web/image: ami-0aaaaaaaaaaaaaaaa}}
expect:
  prod/web:
    size: 1/3/5
    nodes: 3
    image: ami-0aaaaaaaaaaaaaaaa
    outcomes: [Successful, Successful]

about: Image and type changed together, the alarm fires, and only the image is written back. That is a way back.
run: 70m
stack: {AllowSelfManaged: 'true', AllowLaunchTemplates: 'true', AllowReplace: 'true'}
images: [{id: ami-0123456789abcdef0}]
groups: {prod/web: {size: 1/2/4, ami-type: CUSTOM, image: ami-0aaaaaaaaaaaaaaaa, launch-template: with-type, max-unavailable: 2}}
parameters: {/nodetend/prod/web/alarms: x}
steps:
  - {at: 1m, put: {/nodetend/prod/web/image: ami-0123456789abcdef0, /nodetend/prod/web/instance-type: m6i.large}}
  - {at: 30m, alarm: {name: x, state: ALARM}}
  - {at: 35m, put: {/nodetend/prod/web/image: ami-0aaaaaaaaaaaaaaaa}}
expect: {prod/web: {image: ami-0aaaaaaaaaaaaaaaa, instance-type: m6i.large, updates: 2}}

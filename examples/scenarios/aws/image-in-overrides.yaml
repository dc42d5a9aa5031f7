about: An image in the overrides wins over the launch template's, so nodetend refuses a new image or type, and says why.
stack: {AllowSelfManaged: "true", AllowLaunchTemplates: "true"}
groups:
  prod/own: {size: 1/3/6, self-managed: true, launch-template: with-type, override-image: ami-0000000a}
  test/own: {size: 1/3/6, self-managed: true, launch-template: with-type, override-image: ami-0000000a}
images: [{id: ami-0000000b}]
parameters: {/nodetend/prod/own/asg: prod-own, /nodetend/test/own/asg: test-own, /nodetend/_defaults/drain: "on"}
steps: [{at: 1m, put: {/nodetend/prod/own/image: ami-0000000b, /nodetend/test/own/instance-type: m6i.large}}]
expect:
  prod/own: {size: 1/3/6, image: ami-0000000a, writes: 0, no-notices: [Update Finished], notice-text: [{code: setting-rejected, contains: ImageId}]}
  test/own: {size: 1/3/6, instance-type: m5.large, writes: 0, notice-text: [{code: setting-rejected, contains: ImageId}]}

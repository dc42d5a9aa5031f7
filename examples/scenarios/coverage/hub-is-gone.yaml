about: The stack names a hub that does not exist. The sweep tells of that, and size edits still work.
run: 12m
stack: {Site: test, HubTableArn: "arn:aws:dynamodb:us-east-1:111122223333:table/gone"}
groups: {prod/web: {size: 1/1/2}}
steps:
  - {at: 7m, put: {/nodetend/prod/web/max: "3"}}
expect:
  prod/web: {size: 1/1/3}

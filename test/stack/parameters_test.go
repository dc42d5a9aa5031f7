package stack_test

import (
	"strings"
	"testing"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
)

type overrides = map[string]string

func TestParametersThatCannotWorkAreRefusedBeforeDeploying(t *testing.T) {
	t.Parallel()
	const badRoot = "must be a path such as /nodetend"
	for _, c := range []struct {
		given overrides
		want  string
	}{
		{overrides{"AllowReplace": "true"}, "AllowReplace needs NodeRoleArns"},
		{overrides{"NodeRoleArns": nodeRole + ","}, "NodeRoleArns has an empty entry"},
		{overrides{"NodeRoleArns": nodeRole + ",nodes"}, "must be ARNs of roles"},
		{overrides{"NodeRoleArns": "arn:aws:iam::111122223333:instance-profile/nodes"}, "must be ARNs of roles"},
		{overrides{"ImageParameterArns": "/images/web"}, "must be ARNs of parameters"},
		{overrides{"ImageParameterArns": "arn:aws:ssm:us-east-1:111122223333:parameter/web,"}, "ImageParameterArns has an empty entry"},
		{overrides{"DrainSubnetIds": "subnet-0a"}, "DrainSubnetIds needs DrainSecurityGroupIds"},
		{overrides{"DrainSubnetIds": "subnet-0a,", "DrainSecurityGroupIds": "sg-0a"}, "DrainSubnetIds has an empty entry"},
		{overrides{"DrainSubnetIds": "subnet-0a subnet-0b", "DrainSecurityGroupIds": "sg-0a"}, "must be subnet ids"},
		{overrides{"DrainSubnetIds": "subnet-0a", "DrainSecurityGroupIds": "default"}, "must be security group ids"},
		{overrides{"PermissionsBoundary": "boundary"}, "must be the ARN of a managed policy"},
		{
			overrides{"Site": "a", "HubTableArn": "arn:aws:dynamodb:us-east-1:111122223333:table/hub", "SweepMinutes": "10"},
			"SweepMinutes of 5 or less",
		},
		{overrides{"Root": "/aws"}, badRoot},
		{overrides{"Root": "/AWS-tools/nodetend"}, badRoot},
		{overrides{"Root": "/Ssm/nodetend"}, badRoot},
		{overrides{"Root": "/nodetend/"}, badRoot},
		{overrides{"Root": strings.Repeat("/a", 13)}, badRoot},
	} {
		_, err := stack.Load(nodetend.Template, "nodetend", c.given)
		simtest.Mentions(t, err, c.want)
	}
}

func TestParametersThatWorkAreAccepted(t *testing.T) {
	t.Parallel()
	for _, given := range []overrides{
		{"Root": "/aw"},
		{"Root": "/team/aws/ssm"},
		{"Root": strings.Repeat("/a", 12)},
		// A managed group's launch template names no role, so there is none to pass.
		{"AllowLaunchTemplates": "true", "AllowSelfManaged": "true"},
		{"AllowReplace": "true", "NodeRoleArns": nodeRole + ", arn:aws-cn:iam::111122223333:role/eks/nodes@prod"},
		{"AllowReplace": "true", "NodeRoleArns": "arn:aws:iam::*:role/nodes-*"},
		{"AllowReplace": "true", "NodeRoleArns": "*"},
		{"DrainSubnetIds": "subnet-0a1b2c3d, subnet-0a1b2c3d4e5f60718", "DrainSecurityGroupIds": "sg-0a1b2c3d,sg-0a1b2c3d4e5f60718"},
		// Emptying the subnets alone takes the function out of its VPC.
		{"DrainSecurityGroupIds": "sg-0a1b2c3d"},
		{"PermissionsBoundary": "arn:aws:iam::aws:policy/PowerUserAccess"},
		{"PermissionsBoundary": "arn:aws-us-gov:iam::111122223333:policy/team/boundary"},
	} {
		if _, err := stack.Load(nodetend.Template, "nodetend", given); err != nil {
			t.Errorf("%v: %v", given, err)
		}
	}
}

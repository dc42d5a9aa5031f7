//go:build conformance

package conformance

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

// unusedFeatures are patterns of the actions that CloudFormation calls only for properties which the template does not set.
var unusedFeatures = []string{
	"kms:*", "kinesis:*", "firehose:*", "elasticfilesystem:*", "s3files:*", "iam:CreateServiceLinkedRole",
	"s3:ListBucket", "s3:GetObjectMetadata", "s3:REST.PUT.OBJECT", "lambda:AssociateRuntimeAlias",
	"logs:CreateLogDelivery", "logs:PutResourcePolicy", "logs:DeleteResourcePolicy", "logs:PutIndexPolicy", "logs:DeleteIndexPolicy",
}

// resourceFor is an ARN such as an action has when CloudFormation calls it for a type of resource in a stack.
func resourceFor(t *testing.T, stackName, kind, action string) string {
	t.Helper()
	name, global := stackName+"-Thing-A1B2C3", wire.Home{Account: wire.Account}
	service, _, _ := strings.Cut(action, ":")
	byType := map[string]string{
		"AWS::CloudWatch::Dashboard":      global.ARN("cloudwatch", "dashboard/Dashboard-A1B2C3"),
		"AWS::Lambda::EventSourceMapping": wire.ARN("lambda", "event-source-mapping:0f3a9c7d"),
	}
	byService := map[string]string{
		"cloudwatch": wire.ARN("cloudwatch", "alarm:"+name), "dynamodb": wire.ARN("dynamodb", "table/"+name),
		"events": wire.ARN("events", "rule/"+name), "iam": global.ARN("iam", "role/"+name), "lambda": wire.ARN("lambda", "function:"+name),
		"logs": wire.ARN("logs", "log-group:"+name+":*"), "s3": "arn:aws:s3:::example-nodetend-us-east-1/functions/plan-0a1b.zip",
		"scheduler": wire.ARN("scheduler", "schedule/default/Sweep-A1B2C3"), "sns": wire.ARN("sns", name), "sqs": wire.ARN("sqs", name),
		"states": wire.ARN("states", "stateMachine:"+stackName), "ec2": "*",
	}
	if byService[service] == "" {
		t.Fatalf("%s needs %s, and this test has no ARN for that service", kind, action)
	}
	if byType[kind] != "" {
		return byType[kind]
	}
	return byService[service]
}

func TestTheStackSetsRoleCoversEveryResourceOfTheTemplateAndNoStrangers(t *testing.T) {
	t.Parallel()
	const stackName = "StackSet-nodetend-0f3a9c7d-64af-4c39-b5e1-8d2e7b102e46"
	sh, python := shell.New(t, ""), shell.Tool(t, "sam/bin/python")
	var needs map[string]map[string]bool
	sh.Ask(nil, &needs, python, "-B", "python/handlers.py", filepath.Join(root, "template.yaml"))
	var roles map[string]role
	symbols := pseudoParameters(&stack.Stack{Name: stackName, Home: wire.DefaultHome()})
	sh.Ask(symbols, &roles, python, "python/roles.py", filepath.Join(root, "deploy/stacksets/role.yaml"))
	simtest.Equal(t, "the managed policies", len(roles["Role"].Managed), 0)
	policy := make(iam.Policy, len(roles["Role"].Statements))
	for i, text := range roles["Role"].Statements {
		simtest.Must(t, json.Unmarshal(text, &policy[i]))
	}
	simtest.Must(t, policy.Validate())

	for kind, actions := range needs {
		checked := 0
		for action, takesResource := range actions {
			unused := slices.ContainsFunc(unusedFeatures, func(pattern string) bool {
				matched, _ := path.Match(pattern, action)
				return matched
			})
			if unused {
				continue
			}
			call := wire.Permission{Action: action, Resource: "*"}
			if takesResource {
				call.Resource = resourceFor(t, stackName, kind, action)
			}
			if !policy.Allows(call) {
				t.Errorf("%s needs %s on %s", kind, action, call.Resource)
			}
			checked++
		}
		if checked == 0 {
			t.Errorf("no action is known for %s", kind)
		}
	}
	simtest.Equal(t, "whether the transform's own resources were seen", len(needs["AWS::Scheduler::Schedule"]) > 0, true)

	for _, action := range []string{
		"iam:PutRolePolicy", "iam:PassRole", "lambda:UpdateFunctionCode", "dynamodb:Scan", "sqs:ReceiveMessage", "logs:GetLogEvents",
	} {
		if policy.Allows(wire.Permission{Action: action, Resource: resourceFor(t, "StackSet-payments", "", action)}) {
			t.Errorf("the role has %s on another stack's resources", action)
		}
	}
}

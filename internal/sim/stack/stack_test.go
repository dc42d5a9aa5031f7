package stack_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

func template(t *testing.T) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/template.yaml")
	simtest.Must(t, err)
	return data
}

func TestLoad(t *testing.T) {
	s, err := stack.Load(template(t), "one", nil)
	simtest.Must(t, err)
	simtest.Equal(t, "functions", s.Functions, []stack.Function{{
		Resource: stack.Resource{LogicalID: "Worker", Name: "one-Worker", ARN: wire.ARN("lambda", "function:one-Worker")},
		Environment: map[string]string{
			"ROOT": "/app", "PATH": "/app/us-east-1-${B}", "AWS_REGION": "us-east-1", "AWS_LAMBDA_FUNCTION_NAME": "one-Worker",
		},
		Timeout:   90 * time.Second,
		MemoryMB:  128,
		Role:      wire.DefaultHome().Principal("role/one-WorkerRole"),
		Rules:     []stack.Rule{{Name: "Edit", Pattern: []byte(`{"resources":["` + wire.ARN("states", "stateMachine:one") + `"]}`)}},
		Schedules: []stack.Schedule{{Name: "Sweep", Every: 5 * time.Minute}},
		Retries:   2,
		OnFailure: wire.ARN("sqs", "one-Queue"),
	}})
	simtest.Equal(t, "outputs", s.Outputs, map[string]string{"Queue": "one-Queue"})
	invoke := wire.Permission{Action: "lambda:InvokeFunction", Resource: s.Functions[0].ARN}
	simtest.Equal(t, "the machine may invoke", s.Machines[0].Policy.Allows(invoke), true)
}

func TestParametersSwitchConditions(t *testing.T) {
	s, err := stack.Load(template(t), "two", map[string]string{"Minutes": "15"})
	simtest.Must(t, err)
	simtest.Equal(t, "variable", s.Functions[0].Getenv("TOPIC"), wire.ARN("sns", "two-Topic"))
	simtest.Equal(t, "schedule", s.Functions[0].Schedules[0].Every, 15*time.Minute)
}

func TestBadParameters(t *testing.T) {
	for want, parameters := range map[string]map[string]string{
		"expected one of [5 15]":        {"Minutes": "6"},
		"expected a match":              {"Root": "/app/"},
		`has no parameter "root"`:       {"root": "/app"},
		"Topic is left out by its cond": {"Root": "/other"},
	} {
		_, err := stack.Load(template(t), "one", parameters)
		simtest.Mentions(t, err, want)
	}
}

func TestBadTemplates(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"AWS::SQS::Queue", "AWS::S3::Bucket", "AWS::S3::Bucket"},
		{"Timeout: 90", "Layers: []", "Layers"},
		{"!Join", "!Cidr", "Fn::Cidr"},
		{"Queue.QueueName", "Queue.Colour", "Queue.Colour"},
		{"ROOT: !Ref Root", "ROOT: !Ref Rot", `"Rot"`},
		{"ROOT: !Ref Root", "ROOT: !Ref Machine", "circular"},
		{"Effect: Allow", "Effect: Deny", "Deny"},
		{"Effect: Allow", "Condition: {Bool: {a: b}}, Effect: Allow", "Bool"},
		{"rate(", "cron(", "cron("},
		{"Destination: !GetAtt Queue.Arn", "Destination: !Ref Queue", "failure destination"},
	} {
		_, err := stack.Load([]byte(strings.Replace(string(template(t)), c.from, c.to, 1)), "one", nil)
		simtest.Mentions(t, err, c.want)
	}
}

func TestListsRolesAndRules(t *testing.T) {
	const template = `
Parameters:
  Allow: {Type: String, Default: "false"}
  Roles: {Type: CommaDelimitedList, Default: ""}
Rules:
  NeedsRoles:
    RuleCondition: !Equals [!Ref Allow, "true"]
    Assertions: [{Assert: !Not [!Contains [!Ref Roles, ""]], AssertDescription: list the roles}]
Conditions:
  HasRoles: !Not [!Equals [!Join ["", !Ref Roles], ""]]
Resources:
  Worker:
    Type: AWS::Serverless::Function
    Properties:
      VpcConfig: !If [HasRoles, {SubnetIds: !Ref Roles}, !Ref AWS::NoValue]
      Policies:
        - Statement: [!If [HasRoles, {Effect: Allow, Action: iam:PassRole, Resource: !Ref Roles}, !Ref AWS::NoValue]]
Outputs:
  Role: {Value: !GetAtt WorkerRole.Arn}
  Name: {Value: !Ref Worker}`
	s, err := stack.Load([]byte(template), "one", map[string]string{"Allow": "true", "Roles": "a, b"})
	simtest.Must(t, err)
	simtest.Equal(t, "may pass b", s.Functions[0].Policy.Allows(wire.Permission{Action: "iam:PassRole", Resource: "b"}), true)
	outputs := map[string]string{"Name": "one-Worker", "Role": "arn:aws:iam::" + wire.Account + ":role/one-WorkerRole"}
	simtest.Equal(t, "outputs", s.Outputs, outputs)

	s, err = stack.Load([]byte(template), "one", nil)
	simtest.Must(t, err)
	simtest.Equal(t, "statements", len(s.Functions[0].Policy), 0)

	_, err = stack.Load([]byte(template), "one", map[string]string{"Allow": "true"})
	simtest.Mentions(t, err, "list the roles")
}

func TestARuleMayUseOnlyRuleFunctions(t *testing.T) {
	for assertion, want := range map[string]string{
		`!Equals [!Join ["", !Ref Roles], ""]`: "can't use Fn::Join",
		`!Not [!Condition Never]`:              "can't use Condition",
		`!Not [!Equals [!Ref Topic, ""]]`:      "can't refer to the resource Topic",
	} {
		_, err := stack.Load([]byte(`
Parameters: {Roles: {Type: CommaDelimitedList, Default: ""}}
Conditions: {Never: !Equals [a, b]}
Resources: {Topic: {Type: AWS::SNS::Topic}}
Rules: {Only: {Assertions: [{Assert: `+assertion+`}]}}`), "one", nil)
		simtest.Mentions(t, err, want)
	}
}

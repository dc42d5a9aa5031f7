//go:build conformance

package conformance

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/conformance/sample"
	"github.com/nodetend/nodetend/conformance/shell"
	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// implicit lists the rights that AWS itself uses or checks, so that no call of a handler shows
// them. A key is a pattern of roles, and a right an action or the name of a managed policy.
var implicit = map[string][]string{
	// Lambda writes the logs.
	"*FunctionRole": {"AWSLambdaBasicExecutionRole"},
	// Lambda sends an event that failed three times to the failure queue.
	"DispatchFunctionRole": {"sqs:SendMessage"},
	"ReleasesFunctionRole": {"sqs:SendMessage"},
	// Lambda joins the VPC.
	"DrainFunctionRole": {"AWSLambdaVPCAccessExecutionRole"},
	// EKS and Auto Scaling check that whoever names a launch template or a node role could launch the nodes itself.
	"UpdateFunctionRole": {"ec2:RunInstances", "ec2:CreateTags", "ec2:DescribeLaunchTemplateVersions", "iam:PassRole"},
	// Auto Scaling resolves a launch template's resolve:ssm: image as whoever updates the group.
	"ScaleFunctionRole":  {"ssm:GetParameters"},
	"ShrinkFunctionRole": {"ssm:GetParameters"},
	"ReshapeFunctionRole": {
		"ec2:RunInstances", "ec2:CreateTags", "ec2:DescribeLaunchTemplateVersions", "iam:PassRole", "ssm:GetParameters",
		// CreateNodegroup also needs these, for its tags, its roles, its network, its SSH key and its template.
		"eks:TagResource", "iam:GetRole", "iam:ListAttachedRolePolicies",
		"ec2:DescribeSubnets", "ec2:DescribeVpcs", "ec2:DescribeSecurityGroups", "ec2:DescribeRouteTables",
		"ec2:DescribeKeyPairs", "ec2:DescribeLaunchTemplates",
	},
	// EventBridge Scheduler invokes the function, or sends the event to the failure queue.
	"DispatchFunctionSweepRole": {"lambda:InvokeFunction", "sqs:SendMessage"},
	"ReleasesFunctionPollRole":  {"lambda:InvokeFunction", "sqs:SendMessage"},
}

func isImplicit(role, right string) bool {
	for pattern, rights := range implicit {
		if matched, _ := path.Match(pattern, role); matched && slices.Contains(rights, right) {
			return true
		}
	}
	return false
}

// role is an IAM role as the SAM transform writes it.
type role struct {
	Managed    []string          `json:"managed"`
	Statements []json.RawMessage `json:"statements"`
}

// rights lists the role's actions and managed policies.
func (r role) rights(t *testing.T) []string {
	t.Helper()
	var rights []string
	for _, arn := range r.Managed {
		rights = append(rights, path.Base(arn))
	}
	for _, text := range r.Statements {
		var statement struct{ Action iam.Strings }
		simtest.Must(t, json.Unmarshal(text, &statement))
		rights = append(rights, statement.Action...)
	}
	return rights
}

// A deployment is the stack with one set of parameters, and what its roles were asked for.
type deployment struct {
	stack    *stack.Stack
	requests map[string]request // by their text, to drop repeats
}

type request struct {
	Role     string              `json:"role"`
	Action   string              `json:"action"`
	Resource string              `json:"resource"`
	Context  map[string][]string `json:"context"`
}

// watch notes each right that the functions and the state machine use.
func (d deployment) watch(w *world.World) {
	functions := map[string]stack.Function{}
	for _, f := range w.Stack.Functions {
		functions[f.Name] = f
	}
	note := func(id string, p wire.Permission) {
		r := request{id + "Role", p.Action, p.Resource, p.Conditions}
		d.requests[fmt.Sprint(r)] = r
	}
	w.Network.Observe(func(x wire.Exchange) {
		if !x.Caller.Outsider() {
			for _, p := range x.Call.Permissions() {
				note(functions[x.Caller.Function].LogicalID, p)
			}
		}
	})
	w.Lambda.Observe(func(run lambda.Invocation) {
		if run.Caller.Execution != "" {
			note(w.Stack.Machines[0].LogicalID, wire.Permission{Action: "lambda:InvokeFunction", Resource: functions[run.Caller.Function].ARN})
		}
	})
}

// roles has the real SAM transform write the roles, with the simulated account's names in them.
func (d deployment) roles(t *testing.T) (roles map[string]role) {
	t.Helper()
	s := d.stack
	symbols := map[string]any{"AWS::Partition": wire.Partition, "AWS::Region": wire.Region, "AWS::AccountId": wire.Account, "AWS::StackName": s.Name}
	for name, value := range s.Parameters {
		symbols[name] = value
	}
	for _, f := range s.Functions {
		symbols[f.LogicalID] = map[string]string{"Ref": f.Name, "Arn": f.ARN}
	}
	for _, table := range s.Tables {
		symbols[table.LogicalID] = map[string]string{"Ref": table.Name, "Arn": table.ARN}
	}
	for _, r := range slices.Concat(s.Topics, s.Queues) {
		symbols[r.LogicalID] = map[string]string{"Ref": r.ARN, "Arn": r.ARN}
	}
	shell.New(t, "").Ask(symbols, &roles, shell.Tool(t, "sam/bin/python"), "python/roles.py", filepath.Join(root, "template.yaml"))
	return roles
}

// fullStack has every optional right, whether or not a scenario asks for it.
func fullStack(t *testing.T) *stack.Stack {
	t.Helper()
	parameters := map[string]string{
		"NodeRoleArns": "arn:aws:iam::" + wire.Account + ":role/nodes", "DrainSubnetIds": "subnet-1", "DrainSecurityGroupIds": "sg-1",
		"ImageParameterArns": wire.ARN("ssm", "parameter/images/*"),
	}
	for name := range sample.Stack(t).Parameters {
		if strings.HasPrefix(name, "Allow") {
			parameters[name] = "true"
		}
	}
	s, err := stack.Load(nodetend.Template, sample.Stack(t).Name, parameters)
	simtest.Must(t, err)
	return s
}

func testRolesAllowWhatIsCalledAndNoMore(t *testing.T, replays []replay) {
	deployments := map[string]deployment{}
	deploy := func(s *stack.Stack) deployment {
		key := fmt.Sprint(s.Parameters)
		if _, known := deployments[key]; !known {
			deployments[key] = deployment{s, map[string]request{}}
		}
		return deployments[key]
	}
	deploy(fullStack(t))
	for _, r := range replays {
		maps.Copy(deploy(r.deployment.stack).requests, r.deployment.requests)
	}

	type right struct{ role, name string }
	granted, used, judged := map[right]bool{}, map[right]bool{}, 0
	for parameters, d := range deployments {
		roles, requests := d.roles(t), slices.Collect(maps.Values(d.requests))
		control := request{Role: "PlanFunctionRole", Action: "dynamodb:PutItem", Resource: wire.ARN("dynamodb", "table/another")}
		var verdicts []string
		node(t, "evaluate.ts", map[string]any{"account": wire.Account, "roles": roles, "requests": append(requests, control)}, &verdicts)
		simtest.Equal(t, "the verdict on a write to another table", verdicts[len(requests)], "ImplicitlyDenied")

		for i, r := range requests {
			if used[right{r.Role, r.Action}] = true; verdicts[i] != "Allowed" {
				t.Errorf("with %s, %+v is %s", parameters, r, verdicts[i])
			}
		}
		for id, r := range roles {
			for _, name := range r.rights(t) {
				granted[right{id, name}] = true
			}
		}
		judged += len(requests)
	}
	for r := range granted {
		if !used[r] && !isImplicit(r.role, r.name) {
			t.Errorf("%s has %s, which no replayed scenario uses", r.role, r.name)
		}
	}
	t.Logf("%d different requests, %d rights", judged, len(granted))
}

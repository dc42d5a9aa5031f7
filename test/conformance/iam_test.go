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
	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
	"github.com/nodetend/nodetend/test/conformance/sample"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

// implicit lists the rights that AWS itself uses or checks, so that no call of a handler shows
// them. A key is a pattern of roles, and a right an action or the name of a managed policy.
var implicit = map[string][]string{
	// Lambda writes the logs.
	"*FunctionRole": {"AWSLambdaBasicExecutionRole"},
	// Lambda reads the sweep's queue and the instances' queue.
	// The sweep itself deletes an item when the stack's last condition ends, which no scenario's step can bring about.
	"SweepFunctionRole":    {"sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes", "dynamodb:DeleteItem"},
	"DispatchFunctionRole": {"sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"},
	// Lambda sends an event that failed three times to the failure queue, and reads the images' queue.
	"ReleasesFunctionRole": {"sqs:SendMessage", "sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"},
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
	"SweepFunctionSweepRole":   {"lambda:InvokeFunction", "sqs:SendMessage"},
	"ReleasesFunctionPollRole": {"lambda:InvokeFunction", "sqs:SendMessage"},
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

// A right is an action or a managed policy of a role. The same action on the hub, or on its index, is another right.
type right struct{ role, name string }

// actionOn names an action with the part of the hub that it is for, if it is for the hub.
func (d deployment) actionOn(action, resource string) string {
	hub := d.stack.Parameters["HubTableArn"]
	if part, ok := strings.CutPrefix(resource, hub); ok && hub != "" {
		return action + " on hub" + part
	}
	return action
}

// rights names a role's rights.
func (d deployment) rights(t *testing.T, r role) []string {
	t.Helper()
	var rights []string
	for _, arn := range r.Managed {
		rights = append(rights, path.Base(arn))
	}
	for _, text := range r.Statements {
		var statement struct{ Action, Resource iam.Strings }
		simtest.Must(t, json.Unmarshal(text, &statement))
		for _, action := range statement.Action {
			for _, resource := range statement.Resource {
				rights = append(rights, d.actionOn(action, resource))
			}
		}
	}
	return rights
}

// A deployment is the stack in one account with one set of parameters, and what its roles were asked for.
type deployment struct {
	stack    *stack.Stack
	hub      *stack.Stack       // nil without sites
	requests map[string]request // by their text, to drop repeats
}

type request struct {
	Role     string              `json:"role"`
	Action   string              `json:"action"`
	Resource string              `json:"resource"`
	Context  map[string][]string `json:"context"`
}

// watch returns a site's deployment, in which it notes each right that the functions and the state machine use.
func watch(w *world.World) deployment {
	d := deployment{stack: w.Stack, requests: map[string]request{}}
	if w.Hub != nil {
		d.hub = w.Hub.Stack
	}
	functions := map[string]stack.Function{}
	for _, f := range w.Stack.Functions {
		functions[f.Name] = f
	}
	// A further drain function counts as the stack's own, since TestAFurtherDrainFunctionIsLikeTheStacksOwn finds their rights equal.
	for _, s := range w.DrainStacks {
		further := s.Functions[0]
		own := slices.IndexFunc(w.Stack.Functions, func(f stack.Function) bool { return f.LogicalID == further.LogicalID })
		functions[further.Name] = w.Stack.Functions[own]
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
	return d
}

func pseudoParameters(s *stack.Stack) map[string]any {
	return map[string]any{
		"AWS::Partition": wire.Partition, "AWS::Region": s.Home.Region, "AWS::AccountId": s.Home.Account, "AWS::StackName": s.Name,
		"AWS::StackId": s.ID(),
	}
}

// roles has the real SAM transform write the roles, with the simulated account's names in them.
func (d deployment) roles(t *testing.T) (roles map[string]role) {
	t.Helper()
	s := d.stack
	symbols := pseudoParameters(s)
	for name, value := range s.Parameters {
		symbols[name] = value
	}
	for _, f := range s.Functions {
		symbols[f.LogicalID] = map[string]string{"Ref": f.Name, "Arn": f.ARN}
	}
	for _, table := range s.Tables {
		symbols[table.LogicalID] = map[string]string{"Ref": table.Name, "Arn": table.ARN}
	}
	for _, topic := range s.Topics {
		symbols[topic.LogicalID] = map[string]string{"Ref": topic.ARN, "Arn": topic.ARN}
	}
	for _, queue := range s.Queues {
		symbols[queue.LogicalID] = map[string]string{"Ref": queue.URL, "Arn": queue.ARN}
	}
	shell.New(t, "").Ask(symbols, &roles, shell.Tool(t, "sam/bin/python"), "python/roles.py", filepath.Join(root, "template.yaml"))
	return roles
}

// fullStack has every optional right, whether or not a scenario asks for it.
func fullStack(t *testing.T) *stack.Stack {
	t.Helper()
	parameters := map[string]string{
		"NodeRoleArns": "arn:aws:iam::" + wire.Account + ":role/nodes", "DrainSubnetIds": "subnet-1", "DrainSecurityGroupIds": "sg-1",
		"ImageParameterArns": wire.ARN("ssm", "parameter/images/*"), "Site": "test", "HubTableArn": wire.ARN("dynamodb", "table/hub"),
		"ChatNotices": "all",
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

// key is the same for deployments in which every request gets the same verdict.
func (d deployment) key() string {
	key := fmt.Sprint(d.stack.Parameters, " in ", d.stack.Home.Account)
	if d.hub != nil {
		key += fmt.Sprint(" and a hub with ", d.hub.Parameters)
	}
	return key
}

// judge fails the test for each request that the evaluator does not allow.
func (d deployment) judge(t *testing.T, roles map[string]role, hub *hubTable) {
	t.Helper()
	home, requests := d.stack.Home, slices.Collect(maps.Values(d.requests))
	controls := []request{{Role: "PlanFunctionRole", Action: "dynamodb:PutItem", Resource: home.ARN("dynamodb", "table/another")}}
	want := []string{"ImplicitlyDenied"}
	if hub != nil {
		// Only the hub's policy has a denial, so this shows that it is heard.
		keys := map[string][]string{"dynamodb:LeadingKeys": {hub.Account + "/another"}}
		controls = append(controls, request{"DispatchFunctionRole", "dynamodb:PutItem", hub.ARN, keys})
		want = append(want, "ExplicitlyDenied")
	}
	var verdicts []string
	question := map[string]any{"account": home.Account, "roles": roles, "hub": hub, "requests": slices.Concat(requests, controls)}
	node(t, "evaluate.ts", question, &verdicts)
	simtest.Equal(t, "the verdicts on writes to what is not the stack's", verdicts[len(requests):], want)
	for i, r := range requests {
		if verdicts[i] != "Allowed" {
			t.Errorf("with %s, %+v is %s", d.key(), r, verdicts[i])
		}
	}
}

func testRolesAllowWhatIsCalledAndNoMore(t *testing.T, replays []replay) {
	granted, used, judged := map[right]bool{}, map[right]bool{}, 0
	hubs := hubTables{}
	for _, d := range distinctDeployments(t, replays) {
		hub := hubs.of(t, d)
		roles := d.roles(t)
		if len(d.requests) > 0 {
			d.judge(t, roles, hub)
		}
		for _, r := range d.requests {
			used[right{r.Role, d.actionOn(r.Action, r.Resource)}] = true
		}
		for id, r := range roles {
			for _, name := range d.rights(t, r) {
				granted[right{id, name}] = true
			}
		}
		judged += len(d.requests)
	}
	for r := range granted {
		if !used[r] && !isImplicit(r.role, r.name) {
			t.Errorf("%s has %s, which no replayed scenario uses", r.role, r.name)
		}
	}
	t.Logf("%d different requests, %d rights", judged, len(granted))
}

// distinctDeployments merges the requests of the replays' deployments that are alike. The full stack is always among them.
func distinctDeployments(t *testing.T, replays []replay) map[string]deployment {
	full := deployment{stack: fullStack(t), requests: map[string]request{}}
	deployments := map[string]deployment{full.key(): full}
	for _, r := range replays {
		for _, d := range r.deployments {
			maps.Copy(d.requests, deployments[d.key()].requests)
			deployments[d.key()] = d
		}
	}
	return deployments
}

// hubTables keeps hubs by their parameters, because each costs a start of Python.
type hubTables map[string]*hubTable

// of returns nil for a deployment with no hub.
func (hubs hubTables) of(t *testing.T, d deployment) *hubTable {
	if d.hub == nil {
		return nil
	}
	key := fmt.Sprint(d.hub.Parameters)
	if hubs[key] == nil {
		hubs[key] = hubTableOf(t, d.hub)
	}
	return hubs[key]
}

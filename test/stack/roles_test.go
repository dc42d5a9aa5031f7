package stack_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/handlertest"
	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const nodeRole = "arn:aws:iam::111122223333:role/nodes"

var rights = []string{"AllowLaunchTemplates", "AllowReplace", "AllowSelfManaged"}

// granted is the statements of every function's role together.
func granted(t *testing.T, nodeRoles string, allowed ...string) iam.Policy {
	t.Helper()
	parameters := map[string]string{"NodeRoleArns": nodeRoles}
	for _, right := range allowed {
		parameters[right] = "true"
	}
	deployed, err := stack.Load(nodetend.Template, "nodetend", parameters)
	simtest.Must(t, err)
	var all iam.Policy
	for _, f := range deployed.Functions {
		all = append(all, f.Policy...)
	}
	return all
}

// resources are those that a policy names for an action.
func resources(policy iam.Policy, action string) (named []string) {
	for _, s := range policy {
		if slices.Contains(s.Action, action) {
			named = append(named, s.Resource...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(named)))
}

func TestEachRightNeedsItsStackParameter(t *testing.T) {
	gated := []string{"ec2:CreateLaunchTemplateVersion", "ec2:RunInstances", "eks:CreateNodegroup", "eks:DeleteNodegroup", "iam:PassRole"}
	for right, want := range map[string][]string{
		"":                     nil,
		"AllowSelfManaged":     nil,
		"AllowLaunchTemplates": {"ec2:CreateLaunchTemplateVersion", "ec2:RunInstances", "iam:PassRole"},
		"AllowReplace":         {"ec2:RunInstances", "eks:CreateNodegroup", "eks:DeleteNodegroup", "iam:PassRole"},
	} {
		policy := granted(t, nodeRole, strings.Fields(right)...)
		var got []string
		for _, action := range gated {
			if len(resources(policy, action)) > 0 {
				got = append(got, action)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with %q (-want +got):\n%s", right, diff)
		}
	}
}

func TestOnlyAllowSelfManagedReachesAnotherAutoScalingGroup(t *testing.T) {
	managed, _ := strings.CutSuffix(resources(granted(t, ""), "autoscaling:UpdateAutoScalingGroup")[0], "eks-*")
	for _, action := range []string{"autoscaling:UpdateAutoScalingGroup", "autoscaling:SetInstanceProtection"} {
		for _, name := range []string{"workers", "eks-lookalike"} {
			call := wire.Permission{Action: action, Resource: managed + name}
			if granted(t, nodeRole, rights...).Allows(call) {
				t.Errorf("%s reaches %s, which is tagged for no cluster", action, name)
			}
			call.Conditions = map[string][]string{"autoscaling:ResourceTag/nodetend:cluster": {"prod"}}
			if granted(t, nodeRole, "AllowLaunchTemplates", "AllowReplace").Allows(call) || !granted(t, "", "AllowSelfManaged").Allows(call) {
				t.Errorf("%s on %s does not follow AllowSelfManaged", action, name)
			}
		}
	}
}

func TestOnlyTheListedNodeRolesCanBePassed(t *testing.T) {
	if got := resources(granted(t, nodeRole, rights...), "iam:PassRole"); !slices.Equal(got, []string{nodeRole}) {
		t.Errorf("PassRole is for %v; want only %s", got, nodeRole)
	}
	if got := resources(granted(t, "", "AllowLaunchTemplates", "AllowSelfManaged"), "iam:PassRole"); len(got) > 0 {
		t.Errorf("with no role listed, PassRole is for %v", got)
	}
}

// The tests above look for actions by name.
func TestNoActionIsAWildcard(t *testing.T) {
	for _, s := range granted(t, nodeRole, rights...) {
		if slices.ContainsFunc(s.Action, func(action string) bool { return strings.ContainsAny(action, "*?") }) {
			t.Errorf("a role has %v", s.Action)
		}
	}
}

// allowed names the functions whose roles allow a call.
func allowed(t *testing.T, template []byte, parameters map[string]string, call wire.Permission) string {
	t.Helper()
	deployed, err := stack.Load(template, "nodetend", parameters)
	simtest.Must(t, err)
	var names []string
	for _, f := range deployed.Functions {
		if f.Policy.Allows(call) {
			names = append(names, strings.TrimSuffix(f.LogicalID, "Function"))
		}
	}
	return strings.Join(names, " ")
}

// switchedOn is the parameters of a stack with some Allow parameters on, and every list that they use.
func switchedOn(rights ...string) map[string]string {
	parameters := map[string]string{"NodeRoleArns": nodeRole, "ImageParameterArns": wire.ARN("ssm", "parameter/images/*")}
	for _, right := range rights {
		parameters[right] = "true"
	}
	return parameters
}

func TestWhoeverCreatesANodeGroupMayReadWhatEKSChecks(t *testing.T) {
	for _, thing := range []string{"KeyPairs", "LaunchTemplates", "RouteTables", "SecurityGroups", "Subnets", "Vpcs"} {
		call := wire.Permission{Action: "ec2:Describe" + thing, Resource: "*"}
		with, without := switchedOn("AllowReplace"), switchedOn("AllowLaunchTemplates", "AllowSelfManaged")
		always := map[string]string{"Subnets": "Plan"}[thing] // pace=fast counts their addresses.
		simtest.Equal(t, call.Action+" with AllowReplace", allowed(t, nodetend.Template, with, call), strings.TrimSpace(always+" Reshape"))
		simtest.Equal(t, call.Action+" without it", allowed(t, nodetend.Template, without, call), always)
	}
}

func TestWhoeverUpdatesASelfManagedGroupMayResolveItsImageAndReadNothingElse(t *testing.T) {
	const public = "arn:aws:ssm:" + wire.Region + "::parameter/aws/service/bottlerocket/aws-k8s-1.33/x86_64/latest/image_id"
	for on, want := range map[string]string{
		"":                                      "",
		"AllowLaunchTemplates AllowReplace":     "",
		"AllowSelfManaged":                      "Scale Shrink",
		"AllowSelfManaged AllowLaunchTemplates": "Reshape Scale Shrink",
	} {
		parameters := switchedOn(strings.Fields(on)...)
		readers := func(arn string) string {
			return allowed(t, nodetend.Template, parameters, wire.Permission{Action: "ssm:GetParameters", Resource: arn})
		}
		simtest.Equal(t, on+": a listed parameter", readers(wire.ARN("ssm", "parameter/images/web")), want)
		simtest.Equal(t, on+": another parameter", readers(wire.ARN("ssm", "parameter/database/password")), "")
		delete(parameters, "ImageParameterArns")
		simtest.Equal(t, on+": a public parameter", readers(public), want)
		simtest.Equal(t, on+": a parameter no longer listed", readers(wire.ARN("ssm", "parameter/images/web")), "")
	}
}

func TestNodeRolesArePassedToThePartitionsOwnServices(t *testing.T) {
	for _, c := range []struct{ partition, service, want string }{
		{"aws", "ec2.amazonaws.com", "Reshape Update"},
		{"aws", "eks.amazonaws.com", "Reshape Update"},
		{"aws", "ec2.amazonaws.com.cn", ""},
		{"aws-cn", "ec2.amazonaws.com", "Reshape Update"},
		{"aws-cn", "eks.amazonaws.com", "Reshape Update"},
		{"aws-cn", "ec2.amazonaws.com.cn", "Reshape Update"},
		{"aws-cn", "lambda.amazonaws.com", ""},
	} {
		template := bytes.ReplaceAll(nodetend.Template, []byte("!Ref AWS::Partition"), []byte(c.partition))
		call := wire.Permission{Action: "iam:PassRole", Resource: nodeRole, Conditions: map[string][]string{"iam:PassedToService": {c.service}}}
		simtest.Equal(t, c.service+" in "+c.partition, allowed(t, template, switchedOn(rights...), call), c.want)
	}
}

func furtherDrainFunction(t *testing.T, beside string) (*stack.Stack, stack.Function) {
	t.Helper()
	main, err := stack.Load(nodetend.Template, beside, nil)
	simtest.Must(t, err)
	further, err := stack.LoadBeside(main, nodetend.DrainTemplate, "further",
		map[string]string{"NodetendStack": beside, "Name": strings.Repeat("n", 40), "SubnetIds": "subnet-0a", "SecurityGroupIds": "sg-0a"})
	simtest.Must(t, err)
	return main, further.Functions[0]
}

func TestAFurtherDrainFunctionIsLikeTheStacksOwn(t *testing.T) {
	main, further := furtherDrainFunction(t, "nodetend")
	own := main.Functions[slices.IndexFunc(main.Functions, func(f stack.Function) bool { return f.LogicalID == further.LogicalID })]
	like := func(f stack.Function) []any {
		return []any{
			f.Policy, f.Timeout, f.MemoryMB, f.Getenv("GOGC"), f.Getenv("GOMEMLIMIT"), f.Getenv("NODETEND_ROOT"), f.Getenv("NODETEND_TABLE"),
		}
	}
	simtest.Equal(t, "the further function", like(further), like(own))
}

func TestAStackMayInvokeOnlyItsOwnDrainFunctions(t *testing.T) {
	main, ours := furtherDrainFunction(t, "StackSet-nodetend-0f3a9c7d-64af-4c39-b5e1-8d2e7b102e46")
	_, theirs := furtherDrainFunction(t, "nodetend")
	mayInvoke := func(f stack.Function) bool {
		return main.Machines[0].Policy.Allows(wire.Permission{Action: "lambda:InvokeFunction", Resource: f.ARN})
	}
	simtest.Equal(t, "the right to invoke ours, and another stack's", []bool{mayInvoke(ours), mayInvoke(theirs)}, []bool{true, false})
	lookalike := stack.Function{Resource: stack.Resource{ARN: wire.ARN("lambda", "function:"+main.Outputs["DrainFunctionPrefix"]+"other")}}
	simtest.Equal(t, "the right to invoke one that only has the prefix", mayInvoke(lookalike), false)
	simtest.Equal(t, "the longest name, against Lambda's limit", len(ours.Name), 64)
}

func TestInstancesAreLaunchedOnlyFromATemplateAndTaggedOnlyThen(t *testing.T) {
	type context = map[string][]string
	instance := wire.ARN("ec2", "instance/i-0a")
	for _, c := range []struct {
		action, resource string
		context          context
		want             string
	}{
		{"ec2:RunInstances", instance, context{"ec2:LaunchTemplate": {wire.ARN("ec2", "launch-template/lt-0a")}}, "Reshape Update"},
		{"ec2:RunInstances", wire.ARN("ec2", "spot-instances-request/*"), nil, "Reshape Update"},
		{"ec2:RunInstances", instance, nil, ""},
		{"ec2:CreateTags", instance, context{"ec2:CreateAction": {"RunInstances"}}, "Reshape Update"},
		{"ec2:CreateTags", instance, nil, ""},
	} {
		call := wire.Permission{Action: c.action, Resource: c.resource, Conditions: c.context}
		simtest.Equal(t, fmt.Sprint(call), allowed(t, nodetend.Template, switchedOn(rights...), call), c.want)
	}
}

func TestEachPartitionIsWrittenOnlyByTheFunctionsThatKeepIt(t *testing.T) {
	for partition, want := range map[string]string{
		"groups": "Dispatch Plan Report Sweep", "fleet": "Dispatch Plan Releases Sweep", "sweeps": "Sweep",
		"asks": "Dispatch Plan Sweep", "timers": "Dispatch Plan Sweep",
		"edits/prod/web": "Dispatch", "history/prod/web": "Report", "history/_defaults": "Releases Report", "changes": "Report", "verify": "",
	} {
		call := wire.Permission{
			Action: "dynamodb:PutItem", Resource: wire.ARN("dynamodb", "table/nodetend-Table"),
			Conditions: map[string][]string{"dynamodb:LeadingKeys": {partition}},
		}
		simtest.Equal(t, "the writers of "+partition, allowed(t, nodetend.Template, nil, call), want)
	}
}

// ForAllValues holds for a call with no key, so without this the scenarios would pass under any list of partitions.
func TestTheSimulatorTellsIAMThePartitionOfEveryWrite(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, busy)
	told := map[string]bool{}
	a.Network.Observe(func(x wire.Exchange) {
		for _, p := range x.Call.Permissions() {
			if strings.HasPrefix(p.Action, "dynamodb:") && strings.HasSuffix(p.Action, "Item") {
				told[x.Call.Action] = true
				simtest.Equal(t, "the keys of "+p.Action, len(p.Conditions["dynamodb:LeadingKeys"]), 1)
			}
		}
	})
	simtest.Must(t, a.RunUntil(3*time.Minute))
	simtest.Equal(t, "whether a put and a transaction were seen", told["dynamodb:PutItem"] && told["dynamodb:TransactWriteItems"], true)
}

func TestTheDrainFunctionCanDeleteItsInterfacesAfterLeavingItsVPC(t *testing.T) {
	for name, c := range map[string]struct {
		given overrides
		want  bool
	}{
		"in a VPC":     {overrides{"DrainSubnetIds": "subnet-0a", "DrainSecurityGroupIds": "sg-0a"}, true},
		"just left":    {overrides{"DrainSecurityGroupIds": "sg-0a"}, true},
		"never in one": {nil, false},
	} {
		deployed, err := stack.Load(nodetend.Template, "nodetend", c.given)
		simtest.Must(t, err)
		drain := deployed.Functions[slices.IndexFunc(deployed.Functions, func(f stack.Function) bool { return f.LogicalID == "DrainFunction" })]
		simtest.Equal(t, name, slices.Contains(drain.Managed, "arn:aws:iam::aws:policy/service-role/AWSLambdaVPCAccessExecutionRole"), c.want)
	}
}

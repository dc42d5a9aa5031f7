//go:build conformance

package emulators_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	asgtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	eventtypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	sfntypes "github.com/aws/aws-sdk-go-v2/service/sfn/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/nodetend/nodetend/test/conformance/shell"
)

// A nodegroup is one test's managed node group. Its cluster has the name under which its settings are.
type nodegroup struct {
	*account
	t                  *testing.T
	cluster, name, asg string
	// queue receives the group's notices.
	queue *string
}

const role = "arn:aws:iam::123456789012:role/eks"

// createNodegroup creates a cluster with one group of the same name.
func (a *account) createNodegroup(t *testing.T, name string, minSize, desired int32) *nodegroup {
	t.Helper()
	const maxSize = 10
	_, err := a.eks.CreateCluster(t.Context(), &eks.CreateClusterInput{
		Name: &name, RoleArn: new(role), Version: new(kubernetes), ResourcesVpcConfig: &ekstypes.VpcConfigRequest{},
	})
	check(t, err)
	g := a.addNodegroup(t, name, name, minSize, desired, maxSize)
	g.subscribe()
	return g
}

// addNodegroup also creates the launch template and the ASG, which moto's EKS only names.
func (a *account) addNodegroup(t *testing.T, cluster, name string, minSize, desired, maxSize int32) *nodegroup {
	t.Helper()
	ctx := t.Context()
	created, err := a.eks.CreateNodegroup(ctx, &eks.CreateNodegroupInput{
		ClusterName: &cluster, NodegroupName: &name, NodeRole: new(role), Subnets: []string{"subnet-1"},
		Tags:    map[string]string{"nodetend:name": cluster},
		AmiType: ekstypes.AMITypesAl2023X8664Standard, Version: new(kubernetes), ReleaseVersion: new(oldRelease),
		ScalingConfig: &ekstypes.NodegroupScalingConfig{MinSize: &minSize, DesiredSize: &desired, MaxSize: &maxSize},
	})
	check(t, err)
	g := &nodegroup{account: a, t: t, cluster: cluster, name: name, asg: *created.Nodegroup.Resources.AutoScalingGroups[0].Name}

	template, err := a.ec2.CreateLaunchTemplate(ctx, &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: &g.asg,
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-12c6146b"), InstanceType: ec2types.InstanceTypeM5Large},
	})
	check(t, err)
	_, err = a.autoscaling.CreateAutoScalingGroup(ctx, &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: &g.asg, MinSize: &minSize, DesiredCapacity: &desired, MaxSize: &maxSize,
		LaunchTemplate:    &asgtypes.LaunchTemplateSpecification{LaunchTemplateId: template.LaunchTemplate.LaunchTemplateId, Version: new("1")},
		AvailabilityZones: []string{shell.Region + "a"},
		Tags: []asgtypes.Tag{
			{Key: new("eks:cluster-name"), Value: &cluster}, {Key: new("eks:nodegroup-name"), Value: &name},
			{Key: new("k8s.io/cluster-autoscaler/enabled"), Value: new("true")},
			{Key: new("k8s.io/cluster-autoscaler/" + cluster), Value: new("owned")},
		},
	})
	check(t, err)
	return g
}

func (g *nodegroup) ref() string { return g.cluster + "/" + g.cluster }

func (g *nodegroup) subscribe() {
	ctx := g.t.Context()
	queue, err := g.sqs.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: &g.name})
	check(g.t, err)
	g.queue = queue.QueueUrl
	arn, err := g.sqs.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{
		QueueUrl: g.queue, AttributeNames: []sqstypes.QueueAttributeName{"QueueArn"},
	})
	check(g.t, err)
	pattern := fmt.Sprintf(`{"source": ["nodetend"], "detail": {"group": [%q]}}`, g.ref())
	_, err = g.events.PutRule(ctx, &eventbridge.PutRuleInput{Name: &g.name, EventPattern: &pattern})
	check(g.t, err)
	_, err = g.events.PutTargets(ctx, &eventbridge.PutTargetsInput{
		Rule: &g.name, Targets: []eventtypes.Target{{Id: &g.name, Arn: new(arn.Attributes["QueueArn"])}},
	})
	check(g.t, err)
}

// put writes a setting with the AWS CLI.
func (g *nodegroup) put(setting, value string) {
	g.t.Helper()
	g.shell(g.t).AWS("ssm", "put-parameter", "--name", "/nodetend/"+g.ref()+"/"+setting, "--type", "String", "--value", value)
}

// awaitExecutions returns the statuses of the group's executions, once there is one and all have ended.
func (g *nodegroup) awaitExecutions() (statuses []sfntypes.ExecutionStatus) {
	g.t.Helper()
	ctx := g.t.Context()
	machines, err := g.sfn.ListStateMachines(ctx, &sfn.ListStateMachinesInput{})
	check(g.t, err)
	shell.Eventually(g.t, "the executions of "+g.ref()+" to end", func() bool {
		time.Sleep(time.Second) // Each look takes time from the emulator that runs the functions.
		listed, err := g.sfn.ListExecutions(ctx, &sfn.ListExecutionsInput{StateMachineArn: machines.StateMachines[0].StateMachineArn})
		check(g.t, err)
		statuses = nil
		for _, e := range listed.Executions {
			execution, err := g.sfn.DescribeExecution(ctx, &sfn.DescribeExecutionInput{ExecutionArn: e.ExecutionArn})
			check(g.t, err)
			var input struct{ Group string }
			check(g.t, json.Unmarshal([]byte(*execution.Input), &input))
			if input.Group == g.ref() {
				statuses = append(statuses, execution.Status)
			}
		}
		return len(statuses) > 0 && !slices.Contains(statuses, sfntypes.ExecutionStatusRunning)
	})
	return statuses
}

// notices empties the queue, and counts its notices by type.
func (g *nodegroup) notices() map[string]int {
	g.t.Helper()
	counts := map[string]int{}
	for {
		received, err := g.sqs.ReceiveMessage(g.t.Context(), &sqs.ReceiveMessageInput{QueueUrl: g.queue, VisibilityTimeout: 3600})
		check(g.t, err)
		if len(received.Messages) == 0 {
			return counts
		}
		var event struct {
			Detail struct{ Type, Message string }
		}
		check(g.t, json.Unmarshal([]byte(*received.Messages[0].Body), &event))
		g.t.Logf("%s: %s", event.Detail.Type, event.Detail.Message)
		counts[event.Detail.Type]++
	}
}

// A shape is what moto says of a node group and its ASG.
type shape struct {
	Sizes, Release   string
	Nodes, Protected int
}

func (g *nodegroup) shape() shape {
	g.t.Helper()
	described, err := g.eks.DescribeNodegroup(g.t.Context(), &eks.DescribeNodegroupInput{ClusterName: &g.cluster, NodegroupName: &g.name})
	check(g.t, err)
	asg := g.describeASG()
	s := shape{
		Sizes:   fmt.Sprintf("%d/%d/%d", *asg.MinSize, *asg.DesiredCapacity, *asg.MaxSize),
		Release: *described.Nodegroup.ReleaseVersion, Nodes: len(asg.Instances),
	}
	for _, instance := range asg.Instances {
		if aws.ToBool(instance.ProtectedFromScaleIn) {
			s.Protected++
		}
	}
	return s
}

func (g *nodegroup) describeASG() asgtypes.AutoScalingGroup {
	g.t.Helper()
	in := &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{g.asg}}
	found, err := g.autoscaling.DescribeAutoScalingGroups(g.t.Context(), in)
	check(g.t, err)
	return found.AutoScalingGroups[0]
}

// awaitShape returns when the group was first seen to have a shape.
func (g *nodegroup) awaitShape(want shape) time.Time {
	g.t.Helper()
	shell.Eventually(g.t, fmt.Sprintf("%s to be %+v", g.ref(), want), func() bool {
		time.Sleep(time.Second)
		return g.shape() == want
	})
	return time.Now()
}

// asgWrites lists the calls that changed the ASG, apart from its instances' protection.
func (g *nodegroup) asgWrites() (writes []string) {
	for _, call := range g.recordedCalls() {
		action := call.Get("Action")
		// A call that names no ASG, such as a termination, may be this group's.
		named := cmp.Or(call.Get("AutoScalingGroupName"), call.Get("Tags.member.1.ResourceId"), g.asg)
		if named == g.asg && !strings.HasPrefix(action, "Describe") && action != "SetInstanceProtection" {
			writes = append(writes, fmt.Sprintf("%s desired=%s max=%s", action, call.Get("DesiredCapacity"), call.Get("MaxSize")))
		}
	}
	return writes
}

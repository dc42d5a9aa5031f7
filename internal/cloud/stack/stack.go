// Package stack finds a deployed stack and looks at its parts. Only the command line links it.
package stack

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
)

// Stack is what CloudFormation says of a deployment. Outputs that it lacks are empty.
type Stack struct {
	Name, Status string
	Rights       group.Rights

	Root, Table, StateMachine, FailureQueue, DrainFunction, DrainPrefix string
	// Release is empty if the stack is older than that output.
	Release string
	// Site and Hub are the parameters Site and HubTableArn.
	Site, Hub string
	// SweepEvery is the parameter SweepMinutes.
	SweepEvery time.Duration
}

// Client calls CloudFormation, and the services of a stack's parts.
type Client struct{ cfg aws.Config }

// New returns a Client.
func New(cfg aws.Config) *Client { return &Client{cfg} }

// Describe returns nil if there is no such stack.
func (c *Client) Describe(ctx context.Context, name string) (*Stack, error) {
	out, err := cloudformation.NewFromConfig(c.cfg).DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &name})
	switch {
	// CloudFormation has no code of its own for this.
	case cloud.Is(err, "ValidationError") && strings.Contains(err.Error(), "does not exist"), err == nil && len(out.Stacks) == 0:
		return nil, nil //nolint:nilnil // Having no stack is an answer.
	case err != nil:
		return nil, fmt.Errorf("describing the stack %s: %w", name, err)
	}
	found, outputs, parameters := out.Stacks[0], map[string]string{}, map[string]string{}
	for _, o := range found.Outputs {
		outputs[aws.ToString(o.OutputKey)] = aws.ToString(o.OutputValue)
	}
	for _, p := range found.Parameters {
		parameters[aws.ToString(p.ParameterKey)] = aws.ToString(p.ParameterValue)
	}
	minutes, _ := strconv.Atoi(parameters["SweepMinutes"]) // A stack without it sweeps every five.
	allowed := func(name string) bool { return parameters[name] == "true" }
	return &Stack{
		Name: aws.ToString(found.StackName), Status: string(found.StackStatus),
		Rights: group.Rights{
			LaunchTemplates: allowed("AllowLaunchTemplates"), SelfManaged: allowed("AllowSelfManaged"), Replace: allowed("AllowReplace"),
		},
		Root: outputs["Root"], Table: outputs["TableName"], StateMachine: outputs["StateMachineArn"],
		FailureQueue: outputs["FailureQueueUrl"], DrainFunction: outputs["DrainFunctionName"], DrainPrefix: outputs["DrainFunctionPrefix"],
		Release: outputs["Release"], Site: parameters["Site"], Hub: parameters["HubTableArn"],
		SweepEvery: time.Duration(cmp.Or(minutes, 5)) * time.Minute,
	}, nil
}

// Trigger is one of a stack's event rules or schedules.
type Trigger struct {
	Name     string
	Schedule bool
	Exists   bool
	Enabled  bool
}

// Triggers looks up each rule and schedule that the stack made.
func (c *Client) Triggers(ctx context.Context, stack string) ([]Trigger, error) {
	out, err := cloudformation.NewFromConfig(c.cfg).DescribeStackResources(ctx, &cloudformation.DescribeStackResourcesInput{StackName: &stack})
	if err != nil {
		return nil, fmt.Errorf("listing the resources of %s: %w", stack, err)
	}
	stateOf := map[string]func(context.Context, *string) (string, error){"AWS::Events::Rule": c.rule, scheduleType: c.schedule}
	var triggers []Trigger
	for _, resource := range out.StackResources {
		kind, name := aws.ToString(resource.ResourceType), aws.ToString(resource.PhysicalResourceId)
		if stateOf[kind] == nil || name == "" {
			continue
		}
		state, err := stateOf[kind](ctx, &name)
		if err != nil && !cloud.Is(err, "ResourceNotFoundException") {
			return nil, fmt.Errorf("describing %s: %w", name, err)
		}
		triggers = append(triggers, Trigger{
			Name: name, Schedule: kind == scheduleType, Exists: err == nil, Enabled: strings.HasPrefix(state, "ENABLED"),
		})
	}
	return triggers, nil
}

const scheduleType = "AWS::Scheduler::Schedule"

func (c *Client) rule(ctx context.Context, name *string) (string, error) {
	out, err := eventbridge.NewFromConfig(c.cfg).DescribeRule(ctx, &eventbridge.DescribeRuleInput{Name: name})
	if err != nil {
		return "", err
	}
	return string(out.State), nil
}

func (c *Client) schedule(ctx context.Context, name *string) (string, error) {
	out, err := scheduler.NewFromConfig(c.cfg).GetSchedule(ctx, &scheduler.GetScheduleInput{Name: name})
	if err != nil {
		return "", err
	}
	return string(out.State), nil
}

// Waiting is about how many messages a queue holds.
func (c *Client) Waiting(ctx context.Context, queue string) (int, error) {
	const depth = types.QueueAttributeNameApproximateNumberOfMessages
	out, err := sqs.NewFromConfig(c.cfg).GetQueueAttributes(ctx,
		&sqs.GetQueueAttributesInput{QueueUrl: &queue, AttributeNames: []types.QueueAttributeName{depth}})
	if err != nil {
		return 0, fmt.Errorf("reading the failure queue: %w", err)
	}
	return strconv.Atoi(out.Attributes[string(depth)])
}

// Tables lists the tables that stacks of this name have made. They outlive their stacks.
func (c *Client) Tables(ctx context.Context, stack string) ([]string, error) {
	var names []string
	for pages := dynamodb.NewListTablesPaginator(dynamodb.NewFromConfig(c.cfg), &dynamodb.ListTablesInput{}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("listing the tables: %w", err)
		}
		for _, name := range page.TableNames {
			// CloudFormation names a table STACK-LOGICALID-RANDOM.
			if random, ok := strings.CutPrefix(name+"-", stack+"-Table-"); ok && strings.Count(random, "-") <= 1 {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

// Package asg reads and changes Auto Scaling groups.
package asg

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/group"
)

// The tags by which EKS marks a managed group's ASG.
const (
	ClusterTag   = "eks:cluster-name"
	NodegroupTag = "eks:nodegroup-name"
)

// Client calls Auto Scaling.
type Client struct {
	api *autoscaling.Client
	now func() time.Time
}

// New returns a Client.
func New(cfg aws.Config, now func() time.Time) *Client {
	return &Client{autoscaling.NewFromConfig(cfg, func(o *autoscaling.Options) { o.RetryMaxAttempts = cloud.Attempts }), now}
}

// Describe reads one ASG. Its Name is empty if there is none.
func (c *Client) Describe(ctx context.Context, name string) (group.ASG, error) {
	found, err := c.describe(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{name}})
	if err != nil || len(found) == 0 {
		return group.ASG{}, err
	}
	return found[0], nil
}

// Managed reads the ASGs of one cluster's managed groups, or of every cluster's if cluster is "".
func (c *Client) Managed(ctx context.Context, cluster string) ([]group.ASG, error) {
	filter := types.Filter{Name: new("tag-key"), Values: []string{NodegroupTag}}
	if cluster != "" {
		filter = types.Filter{Name: new("tag:" + ClusterTag), Values: []string{cluster}}
	}
	return c.describe(ctx, &autoscaling.DescribeAutoScalingGroupsInput{Filters: []types.Filter{filter}})
}

func (c *Client) describe(ctx context.Context, in *autoscaling.DescribeAutoScalingGroupsInput) ([]group.ASG, error) {
	var found []group.ASG
	for pages := autoscaling.NewDescribeAutoScalingGroupsPaginator(c.api, in); pages.HasMorePages(); {
		at := c.now().UTC()
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("describing Auto Scaling groups: %w", err)
		}
		for _, g := range page.AutoScalingGroups {
			found = append(found, asgOf(g, at))
		}
	}
	return found, nil
}

func asgOf(g types.AutoScalingGroup, at time.Time) group.ASG {
	asg := group.ASG{
		Name:     aws.ToString(g.AutoScalingGroupName),
		Sizes:    group.Sizes{Min: int(aws.ToInt32(g.MinSize)), Desired: int(aws.ToInt32(g.DesiredCapacity)), Max: int(aws.ToInt32(g.MaxSize))},
		Template: templateOf(g.LaunchTemplate), Zones: len(g.AvailabilityZones), Tags: map[string]string{}, ReadAt: at,
	}
	if policy := g.MixedInstancesPolicy; policy != nil && policy.LaunchTemplate != nil {
		asg.Template = templateOf(policy.LaunchTemplate.LaunchTemplateSpecification)
	}
	if g.Operator != nil {
		asg.Operator = aws.ToString(g.Operator.Principal)
	}
	for _, tag := range g.Tags {
		asg.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	for _, i := range g.Instances {
		asg.Instances = append(asg.Instances, group.Instance{
			ID: aws.ToString(i.InstanceId), Zone: aws.ToString(i.AvailabilityZone), Lifecycle: string(i.LifecycleState),
			Template: templateOf(i.LaunchTemplate), Protected: aws.ToBool(i.ProtectedFromScaleIn),
		})
	}
	slices.SortFunc(asg.Instances, func(a, b group.Instance) int { return cmp.Compare(a.ID, b.ID) })
	return asg
}

func templateOf(spec *types.LaunchTemplateSpecification) group.Template {
	if spec == nil {
		return group.Template{}
	}
	return group.Template{ID: aws.ToString(spec.LaunchTemplateId), Version: aws.ToString(spec.Version)}
}

// Activities reads an ASG's recent history, newest first.
func (c *Client) Activities(ctx context.Context, name string) ([]group.Activity, error) {
	// Two batches of the largest update, launches and terminations both.
	const enough = 4 * group.MostUnavailable
	var activities []group.Activity
	pages := autoscaling.NewDescribeScalingActivitiesPaginator(c.api, &autoscaling.DescribeScalingActivitiesInput{AutoScalingGroupName: &name})
	for pages.HasMorePages() && len(activities) < enough {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("reading the activities of %s: %w", name, err)
		}
		for _, a := range page.Activities {
			activity := group.Activity{Started: aws.ToTime(a.StartTime)}
			if a.StatusCode == types.ScalingActivityStatusCodeFailed {
				activity.Failure = group.Clause(aws.ToString(a.StatusMessage)) + "."
			} else if id, ok := strings.CutPrefix(aws.ToString(a.Description), "Launching a new EC2 instance: "); ok {
				activity.Launched = id
			}
			activities = append(activities, activity)
		}
	}
	return activities, nil
}

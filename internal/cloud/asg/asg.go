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
	"github.com/nodetend/nodetend/internal/model/group"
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

// Named reads those of the ASGs that exist. With an error, it has some of them.
func (c *Client) Named(ctx context.Context, names []string) (found []group.ASG, err error) {
	const perCall = 50
	for chunk := range slices.Chunk(names, perCall) {
		more, err := c.describe(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: chunk})
		if err != nil {
			return found, err
		}
		found = append(found, more...)
	}
	return found, nil
}

// Managed reads the ASGs of some clusters' managed groups, or of every cluster's if the first is "".
func (c *Client) Managed(ctx context.Context, clusters ...string) ([]group.ASG, error) {
	filter := types.Filter{Name: new("tag-key"), Values: []string{group.NodegroupTag}}
	if clusters[0] != "" {
		filter = types.Filter{Name: new("tag:" + group.ClusterTag), Values: clusters}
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
		Template: templateOf(g.LaunchTemplate, g.LaunchConfigurationName), Zones: len(g.AvailabilityZones),
		Subnets: strings.FieldsFunc(aws.ToString(g.VPCZoneIdentifier), func(r rune) bool { return r == ',' || r == ' ' }),
		Tags:    map[string]string{}, ReadAt: at, Created: aws.ToTime(g.CreatedTime).UTC(),
		Attached:    len(g.LoadBalancerNames)+len(g.TargetGroupARNs)+len(g.TrafficSources) > 0,
		Weighted:    cmp.Or(aws.ToString(g.DesiredCapacityType), "units") != "units",
		ProtectsNew: aws.ToBool(g.NewInstancesProtectedFromScaleIn), WarmPool: g.WarmPoolConfiguration != nil,
	}
	for _, process := range g.SuspendedProcesses {
		asg.Suspended = append(asg.Suspended, aws.ToString(process.ProcessName))
	}
	if policy := g.MixedInstancesPolicy; policy != nil && policy.LaunchTemplate != nil {
		asg.Template = templateOf(policy.LaunchTemplate.LaunchTemplateSpecification, nil)
		for _, override := range policy.LaunchTemplate.Overrides {
			asg.Types = append(asg.Types, aws.ToString(override.InstanceType))
			asg.Weighted = asg.Weighted || cmp.Or(aws.ToString(override.WeightedCapacity), "1") != "1"
			asg.Varied = asg.Varied || override.InstanceType == nil || override.LaunchTemplateSpecification != nil
			asg.OwnImages = asg.OwnImages || aws.ToString(override.ImageId) != ""
		}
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
			Type: aws.ToString(i.InstanceType), Template: templateOf(i.LaunchTemplate, i.LaunchConfigurationName),
			Protected: aws.ToBool(i.ProtectedFromScaleIn), Unhealthy: strings.EqualFold(aws.ToString(i.HealthStatus), "Unhealthy"),
		})
	}
	slices.SortFunc(asg.Instances, func(a, b group.Instance) int { return cmp.Compare(a.ID, b.ID) })
	return asg
}

func templateOf(spec *types.LaunchTemplateSpecification, configuration *string) group.Template {
	if spec == nil {
		return group.Template{Version: aws.ToString(configuration)}
	}
	return group.Template{ID: aws.ToString(spec.LaunchTemplateId), Version: cmp.Or(aws.ToString(spec.Version), "$Default")}
}

// Refreshing reports whether an instance refresh is under way.
func (c *Client) Refreshing(ctx context.Context, name string) (bool, error) {
	// Only one runs at a time, and the newest comes first.
	out, err := c.api.DescribeInstanceRefreshes(ctx, &autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: &name})
	if err != nil {
		return false, fmt.Errorf("reading the instance refreshes of %s: %w", name, err)
	}
	running := []types.InstanceRefreshStatus{
		types.InstanceRefreshStatusPending, types.InstanceRefreshStatusInProgress, types.InstanceRefreshStatusBaking,
		types.InstanceRefreshStatusCancelling, types.InstanceRefreshStatusRollbackInProgress,
	}
	return slices.ContainsFunc(out.InstanceRefreshes, func(r types.InstanceRefresh) bool { return slices.Contains(running, r.Status) }), nil
}

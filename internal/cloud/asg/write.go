package asg

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/machine"
)

func once(o *autoscaling.Options) { o.RetryMaxAttempts = cloud.OneAttempt }

// Resize writes the order's sizes as absolute values, so that a repeat changes nothing more.
func (c *Client) Resize(ctx context.Context, order machine.Order) (machine.Outcome, error) {
	r := order.Resize
	_, err := c.api.UpdateAutoScalingGroup(ctx, &autoscaling.UpdateAutoScalingGroupInput{
		AutoScalingGroupName: &order.ASG, MinSize: cloud.Int32(r.Min), DesiredCapacity: cloud.Int32(r.Desired), MaxSize: cloud.Int32(r.Max),
	}, once)
	return cloud.Outcome("", err)
}

// SetDesired sets desired with the call that autoscalers use.
func (c *Client) SetDesired(ctx context.Context, order machine.Order) (machine.Outcome, error) {
	_, err := c.api.SetDesiredCapacity(ctx, &autoscaling.SetDesiredCapacityInput{
		AutoScalingGroupName: &order.ASG, DesiredCapacity: cloud.Int32(order.Resize.Desired),
	}, once)
	return cloud.Outcome("", err)
}

// SetProtection protects instances from scale-in, or stops protecting them.
func (c *Client) SetProtection(ctx context.Context, name string, ids []string, protect bool) error {
	const idsPerCall = 50
	for chunk := range slices.Chunk(ids, idsPerCall) {
		_, err := c.api.SetInstanceProtection(ctx, &autoscaling.SetInstanceProtectionInput{
			AutoScalingGroupName: &name, InstanceIds: chunk, ProtectedFromScaleIn: &protect,
		})
		if cloud.Is(err, "ValidationError") {
			// One of them has begun to terminate since it was listed.
			err = fmt.Errorf("%w: %w", cloud.ErrContended, err)
		}
		if err != nil {
			return fmt.Errorf("setting scale-in protection in %s: %w", name, err)
		}
	}
	return nil
}

// Retag changes the order's tags. New instances get Cluster Autoscaler's too, as they do when EKS sets them.
func (c *Client) Retag(ctx context.Context, order machine.Order) (machine.Outcome, error) {
	tag := func(key string) types.Tag {
		return types.Tag{ResourceId: &order.ASG, ResourceType: new("auto-scaling-group"), Key: &key}
	}
	var set, deleted []types.Tag
	for _, key := range slices.Sorted(maps.Keys(order.Tags.Set)) {
		t := tag(key)
		t.Value, t.PropagateAtLaunch = new(order.Tags.Set[key]), new(!strings.HasPrefix(key, "nodetend:"))
		set = append(set, t)
	}
	for _, key := range order.Tags.Delete {
		deleted = append(deleted, tag(key))
	}
	var err error
	if len(set) > 0 {
		_, err = c.api.CreateOrUpdateTags(ctx, &autoscaling.CreateOrUpdateTagsInput{Tags: set})
	}
	if err == nil && len(deleted) > 0 {
		_, err = c.api.DeleteTags(ctx, &autoscaling.DeleteTagsInput{Tags: deleted})
	}
	// Many organisations deny changes of tags, which must not stop the rest of the group's work.
	if cloud.Is(err, "AccessDenied") {
		return machine.Outcome{Result: machine.Refused, Message: cloud.Brief(err)}, nil
	}
	return cloud.Outcome("", err)
}

// UseTemplate points an ASG at the order's launch template version, and its mixed-instances
// policy at the order's types if it gives any. The rest of the policy is sent back as it is.
func (c *Client) UseTemplate(ctx context.Context, order machine.Order) (machine.Outcome, error) {
	out, err := c.api.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{order.ASG}})
	if err != nil || len(out.AutoScalingGroups) == 0 {
		return machine.Outcome{Result: machine.Stale}, err
	}
	spec := &types.LaunchTemplateSpecification{LaunchTemplateId: &order.Template.ID, Version: &order.Template.Version}
	in := &autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: &order.ASG, LaunchTemplate: spec}
	if policy := out.AutoScalingGroups[0].MixedInstancesPolicy; policy != nil && policy.LaunchTemplate != nil {
		in.LaunchTemplate, in.MixedInstancesPolicy = nil, policy
		policy.LaunchTemplate.LaunchTemplateSpecification = spec
		if len(order.Types) > 0 {
			policy.LaunchTemplate.Overrides = nil
		}
		for _, name := range order.Types {
			policy.LaunchTemplate.Overrides = append(policy.LaunchTemplate.Overrides, types.LaunchTemplateOverrides{InstanceType: &name})
		}
	}
	_, err = c.api.UpdateAutoScalingGroup(ctx, in, once)
	return cloud.Outcome("", err)
}

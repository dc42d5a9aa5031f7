package eks

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// UpdateIDs lists a node group's updates, in no known order.
func (c *Client) UpdateIDs(ctx context.Context, cluster, name string) ([]string, error) {
	var ids []string
	for pages := eks.NewListUpdatesPaginator(c.api, &eks.ListUpdatesInput{Name: &cluster, NodegroupName: &name}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("listing the updates of %s/%s: %w", cluster, name, vanished(err))
		}
		ids = append(ids, page.UpdateIds...)
	}
	return ids, nil
}

// Update describes one update.
func (c *Client) Update(ctx context.Context, cluster, name, id string) (group.Update, error) {
	out, err := c.api.DescribeUpdate(ctx, &eks.DescribeUpdateInput{Name: &cluster, NodegroupName: &name, UpdateId: &id})
	if err != nil {
		return group.Update{}, fmt.Errorf("describing update %s of %s/%s: %w", id, cluster, name, vanished(err))
	}
	return updateOf(out.Update), nil
}

// vanished marks the error of a group that was there a moment ago, so that the group is read again.
func vanished(err error) error {
	if absent(err) {
		return fmt.Errorf("%w: %w", cloud.ErrContended, err)
	}
	return err
}

func updateOf(u *types.Update) group.Update {
	update := group.Update{
		ID: aws.ToString(u.Id), Created: aws.ToTime(u.CreatedAt).UTC(),
		Version: u.Type == types.UpdateTypeVersionUpdate, Running: u.Status == types.UpdateStatusInProgress,
	}
	if !update.Running && u.Status != types.UpdateStatusSuccessful {
		var issues []group.Issue
		for _, e := range u.Errors {
			issues = append(issues, group.Issue{Code: string(e.ErrorCode), Message: aws.ToString(e.ErrorMessage), Resources: e.ResourceIds})
		}
		update.Failure = cmp.Or(group.Describe(issues), string(u.Status))
		if len(issues) > 0 {
			update.FailureCode = issues[0].Code
		}
	}
	params := map[types.UpdateParamType]string{}
	for _, p := range u.Params {
		params[p.Type] = aws.ToString(p.Value)
	}
	size := func(name types.UpdateParamType) *int {
		if n, err := strconv.Atoi(params[name]); err == nil {
			return &n
		}
		return nil
	}
	update.Release, update.TemplateVersion = params[types.UpdateParamTypeReleaseVersion], params[types.UpdateParamTypeLaunchTemplateVersion]
	update.Kubernetes = params[types.UpdateParamTypeVersion]
	update.Resize = group.Resize{
		Min: size(types.UpdateParamTypeMinSize), Desired: size(types.UpdateParamTypeDesiredSize), Max: size(types.UpdateParamTypeMaxSize),
	}
	update.SetsUpdateConfig = size(types.UpdateParamTypeMaxUnavailable) != nil || size(types.UpdateParamTypeMaxUnavailablePercentage) != nil
	return update
}

func once(o *eks.Options) { o.RetryMaxAttempts = cloud.OneAttempt }

// Resize sends the order's sizes in one call.
func (c *Client) Resize(ctx context.Context, cluster string, order machine.Order) (machine.Outcome, error) {
	r := order.Resize
	return c.configure(ctx, cluster, order, &eks.UpdateNodegroupConfigInput{
		ScalingConfig: &types.NodegroupScalingConfig{
			MinSize: cloud.Int32(r.Min), DesiredSize: cloud.Int32(r.Desired), MaxSize: cloud.Int32(r.Max),
		},
	})
}

// SetUpdateConfig sends the order's update configuration.
func (c *Client) SetUpdateConfig(ctx context.Context, cluster string, order machine.Order) (machine.Outcome, error) {
	config := &types.NodegroupUpdateConfig{}
	if order.UpdateConfig.Minimal {
		config.UpdateStrategy = types.NodegroupUpdateStrategiesMinimal
	} else if order.UpdateConfig.HasStrategy {
		config.UpdateStrategy = types.NodegroupUpdateStrategiesDefault
	}
	if unavailable := order.UpdateConfig.Unavailable; unavailable.Percent > 0 {
		config.MaxUnavailablePercentage = cloud.Int32(&unavailable.Percent)
	} else {
		config.MaxUnavailable = cloud.Int32(&unavailable.Nodes)
	}
	return c.configure(ctx, cluster, order, &eks.UpdateNodegroupConfigInput{UpdateConfig: config})
}

func (c *Client) configure(
	ctx context.Context, cluster string, order machine.Order, in *eks.UpdateNodegroupConfigInput,
) (machine.Outcome, error) {
	in.ClusterName, in.NodegroupName, in.ClientRequestToken = &cluster, &order.Nodegroup, &order.Token
	out, err := c.api.UpdateNodegroupConfig(ctx, in, once)
	if err != nil {
		return cloud.Outcome("", err)
	}
	return cloud.Outcome(aws.ToString(out.Update.Id), nil)
}

// Upgrade starts a version update. It never forces one past a disruption budget.
func (c *Client) Upgrade(ctx context.Context, cluster string, order machine.Order) (machine.Outcome, error) {
	out, err := c.api.UpdateNodegroupVersion(ctx, &eks.UpdateNodegroupVersionInput{
		ClusterName: &cluster, NodegroupName: &order.Nodegroup, ClientRequestToken: &order.Token,
		ReleaseVersion: cloud.Optional(order.Release), Version: cloud.Optional(order.Kubernetes), LaunchTemplate: specificationOf(order.Template),
	}, once)
	if err != nil {
		return cloud.Outcome("", err)
	}
	return cloud.Outcome(aws.ToString(out.Update.Id), nil)
}

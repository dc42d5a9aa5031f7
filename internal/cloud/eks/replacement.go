package eks

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

func specificationOf(template group.Template) *types.LaunchTemplateSpecification {
	if template.ID == "" {
		return nil
	}
	return &types.LaunchTemplateSpecification{Id: &template.ID, Version: &template.Version}
}

// CreateReplacement makes a copy of the order's node group that differs only as the order says.
func (c *Client) CreateReplacement(ctx context.Context, ref group.Ref, order machine.Order) (machine.Outcome, error) {
	out, err := c.api.DescribeNodegroup(ctx, &eks.DescribeNodegroupInput{ClusterName: &ref.Cluster, NodegroupName: &order.Nodegroup})
	if err == nil {
		_, err = c.api.CreateNodegroup(ctx, replacementOf(out.Nodegroup, ref, order), once)
	}
	return cloud.Outcome(order.Replacement, err)
}

func replacementOf(old *types.Nodegroup, ref group.Ref, order machine.Order) *eks.CreateNodegroupInput {
	sizes := order.Sizes
	created := &eks.CreateNodegroupInput{
		ClusterName: &ref.Cluster, NodegroupName: &order.Replacement, ClientRequestToken: &order.Token,
		ScalingConfig: &types.NodegroupScalingConfig{
			MinSize: cloud.Int32(&sizes.Min), DesiredSize: cloud.Int32(&sizes.Desired), MaxSize: cloud.Int32(&sizes.Max),
		},
		NodeRole: old.NodeRole, Subnets: old.Subnets, CapacityType: old.CapacityType, Labels: old.Labels, Taints: old.Taints,
		UpdateConfig: old.UpdateConfig, NodeRepairConfig: old.NodeRepairConfig, WarmPoolConfig: old.WarmPoolConfig,
		InstanceTypes:  old.InstanceTypes,
		LaunchTemplate: specificationOf(cmp.Or(order.Template, nodegroupOf(old).Template)),
		Tags:           map[string]string{},
	}
	maps.Copy(created.Tags, old.Tags)
	maps.DeleteFunc(created.Tags, func(key, _ string) bool { return strings.HasPrefix(key, "aws:") }) // reserved
	created.Tags[group.NameTag], created.Tags[group.ReplacesTag] = ref.Name, order.Nodegroup

	if len(order.Types) > 0 {
		created.InstanceTypes = order.Types
	}
	if config := old.UpdateConfig; config != nil && config.MaxUnavailable != nil {
		fitted := group.Unavailable{Nodes: int(*config.MaxUnavailable)}.Within(sizes.Max)
		created.UpdateConfig = &types.NodegroupUpdateConfig{MaxUnavailable: cloud.Int32(&fitted.Nodes), UpdateStrategy: config.UpdateStrategy}
	}
	// EKS refuses each of these beside a launch template or a custom AMI that settles it.
	if created.LaunchTemplate == nil {
		created.DiskSize, created.RemoteAccess = old.DiskSize, old.RemoteAccess
	}
	if old.AmiType != types.AMITypesCustom {
		created.AmiType, created.Version = old.AmiType, cmp.Or(cloud.Optional(order.Kubernetes), old.Version)
		created.ReleaseVersion = new(cmp.Or(order.Release, aws.ToString(old.ReleaseVersion)))
	}
	return created
}

// Delete deletes the order's node group. EKS does not wait for disruption budgets, so it must be empty.
func (c *Client) Delete(ctx context.Context, cluster string, order machine.Order) (machine.Outcome, error) {
	_, err := c.api.DeleteNodegroup(ctx, &eks.DeleteNodegroupInput{ClusterName: &cluster, NodegroupName: &order.Nodegroup}, once)
	return cloud.Outcome("", err)
}

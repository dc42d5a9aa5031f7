// Package eks reads and changes managed node groups.
package eks

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
)

// Client calls EKS.
type Client struct{ api *eks.Client }

// New returns a Client.
func New(cfg aws.Config) *Client {
	return &Client{eks.NewFromConfig(cfg, func(o *eks.Options) { o.RetryMaxAttempts = cloud.Attempts })}
}

// absent covers a name that Parameter Store allows and EKS does not.
func absent(err error) bool {
	return cloud.Is(err, "ResourceNotFoundException", "InvalidParameterException")
}

// Clusters lists the Region's clusters.
func (c *Client) Clusters(ctx context.Context) ([]string, error) {
	var names []string
	for pages := eks.NewListClustersPaginator(c.api, &eks.ListClustersInput{}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("listing clusters: %w", err)
		}
		names = append(names, page.Clusters...)
	}
	return names, nil
}

// Nodegroups lists a cluster's node groups in order. A cluster that does not exist has none.
func (c *Client) Nodegroups(ctx context.Context, cluster string) ([]string, error) {
	var names []string
	for pages := eks.NewListNodegroupsPaginator(c.api, &eks.ListNodegroupsInput{ClusterName: &cluster}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if absent(err) {
			return nil, nil
		} else if err != nil {
			return nil, fmt.Errorf("listing the node groups of %s: %w", cluster, err)
		}
		names = append(names, page.Nodegroups...)
	}
	slices.Sort(names)
	return names, nil
}

// Nodegroup describes a node group. Its Name is empty if there is none.
func (c *Client) Nodegroup(ctx context.Context, cluster, name string) (group.Nodegroup, error) {
	out, err := c.api.DescribeNodegroup(ctx, &eks.DescribeNodegroupInput{ClusterName: &cluster, NodegroupName: &name})
	if absent(err) {
		return group.Nodegroup{}, nil
	} else if err != nil {
		return group.Nodegroup{}, fmt.Errorf("describing %s/%s: %w", cluster, name, err)
	}
	return nodegroupOf(out.Nodegroup), nil
}

var effects = map[types.TaintEffect]string{
	types.TaintEffectNoSchedule: "NoSchedule", types.TaintEffectNoExecute: "NoExecute", types.TaintEffectPreferNoSchedule: "PreferNoSchedule",
}

func nodegroupOf(n *types.Nodegroup) group.Nodegroup {
	nodegroup := group.Nodegroup{
		Name: aws.ToString(n.NodegroupName), ARN: aws.ToString(n.NodegroupArn), Status: group.Status(n.Status),
		Kubernetes: aws.ToString(n.Version), AMIType: string(n.AmiType), Release: aws.ToString(n.ReleaseVersion),
		UpdateConfig: group.UpdateConfig{Unavailable: group.Unavailable{Nodes: 1}}, Tags: n.Tags, Types: n.InstanceTypes,
		CapacityBlock: n.CapacityType == types.CapacityTypesCapacityBlock, Spot: n.CapacityType == types.CapacityTypesSpot,
	}
	nodegroup.Labels = n.Labels
	for _, t := range n.Taints {
		taint := group.Taint{Key: aws.ToString(t.Key), Value: aws.ToString(t.Value), Effect: effects[t.Effect]}
		nodegroup.Taints = append(nodegroup.Taints, taint)
	}
	if n.Health != nil {
		for _, issue := range n.Health.Issues {
			nodegroup.Issues = append(nodegroup.Issues,
				group.Issue{Code: string(issue.Code), Message: aws.ToString(issue.Message), Resources: issue.ResourceIds})
		}
	}
	if template := n.LaunchTemplate; template != nil {
		nodegroup.Template = group.Template{ID: aws.ToString(template.Id), Version: aws.ToString(template.Version)}
	}
	if n.ScalingConfig != nil {
		nodegroup.LaggingDesired = int(aws.ToInt32(n.ScalingConfig.DesiredSize))
		nodegroup.LaggingMax = int(aws.ToInt32(n.ScalingConfig.MaxSize))
	}
	if n.Resources != nil && len(n.Resources.AutoScalingGroups) > 0 {
		nodegroup.ASG = aws.ToString(n.Resources.AutoScalingGroups[0].Name)
	}
	if config := n.UpdateConfig; config != nil {
		nodegroup.UpdateConfig.Minimal = config.UpdateStrategy == types.NodegroupUpdateStrategiesMinimal
		nodegroup.UpdateConfig.HasStrategy = config.UpdateStrategy != ""
		if config.MaxUnavailablePercentage != nil {
			nodegroup.UpdateConfig.Unavailable = group.Unavailable{Percent: int(*config.MaxUnavailablePercentage)}
		} else if config.MaxUnavailable != nil {
			nodegroup.UpdateConfig.Unavailable.Nodes = int(*config.MaxUnavailable)
		}
	}
	return nodegroup
}

package ec2

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/nodetend/nodetend/internal/model/group"
)

// Machines describes some instances, the oldest first. It leaves out one that EC2 does not show yet.
// It uses a filter, because one such id among InstanceIds fails the whole call.
func (c *Client) Machines(ctx context.Context, ids []string) ([]group.Machine, error) {
	const perFilter = 200
	var machines []group.Machine
	for chunk := range slices.Chunk(ids, perFilter) {
		in := &ec2.DescribeInstancesInput{Filters: []types.Filter{{Name: new("instance-id"), Values: chunk}}}
		for pages := ec2.NewDescribeInstancesPaginator(c.api, in); pages.HasMorePages(); {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, fmt.Errorf("describing the instances: %w", err)
			}
			for _, reservation := range page.Reservations {
				for _, i := range reservation.Instances {
					machines = append(machines, machineOf(i))
				}
			}
		}
	}
	slices.SortFunc(machines, func(a, b group.Machine) int { return cmp.Or(a.Launched.Compare(b.Launched), cmp.Compare(a.ID, b.ID)) })
	return machines, nil
}

func machineOf(i types.Instance) group.Machine {
	return group.Machine{
		ID: aws.ToString(i.InstanceId), Launched: aws.ToTime(i.LaunchTime).UTC(),
		Name: aws.ToString(i.PrivateDnsName), Address: aws.ToString(i.PrivateIpAddress),
	}
}

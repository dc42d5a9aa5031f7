package ec2

import (
	"context"
	"fmt"
	"net/netip"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/nodetend/nodetend/internal/model/group"
)

// reserved is how many addresses AWS keeps in each subnet.
const reserved = 5

// once is for a read that an update can do without, and must not wait for.
func once(o *ec2.Options) { o.RetryMaxAttempts = 1 }

// Subnets counts the addresses of those subnets that have IPv4.
func (c *Client) Subnets(ctx context.Context, ids []string) ([]group.Subnet, error) {
	if len(ids) == 0 {
		return nil, nil // EC2 would list them all.
	}
	out, err := c.api.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{SubnetIds: ids}, once)
	if err != nil {
		return nil, fmt.Errorf("describing the subnets: %w", err)
	}
	var subnets []group.Subnet
	for _, s := range out.Subnets {
		if block, err := netip.ParsePrefix(aws.ToString(s.CidrBlock)); err == nil && s.AvailableIpAddressCount != nil {
			free := int(*s.AvailableIpAddressCount)
			subnets = append(subnets, group.Subnet{
				ID: aws.ToString(s.SubnetId), Zone: aws.ToString(s.AvailabilityZone), Free: free, Used: 1<<(32-block.Bits()) - reserved - free,
			})
		}
	}
	return subnets, nil
}

// InstanceTypes describes up to 100 instance types.
func (c *Client) InstanceTypes(ctx context.Context, names []string) ([]group.InstanceType, error) {
	in := &ec2.DescribeInstanceTypesInput{}
	for _, name := range names {
		in.InstanceTypes = append(in.InstanceTypes, types.InstanceType(name))
	}
	out, err := c.api.DescribeInstanceTypes(ctx, in, once)
	if err != nil {
		return nil, fmt.Errorf("describing the instance types: %w", err)
	}
	var found []group.InstanceType
	for _, t := range out.InstanceTypes {
		if t.VCpuInfo != nil && t.NetworkInfo != nil {
			found = append(found, group.InstanceType{
				Name: string(t.InstanceType), VCPUs: int(aws.ToInt32(t.VCpuInfo.DefaultVCpus)),
				Interfaces: int(aws.ToInt32(t.NetworkInfo.MaximumNetworkInterfaces)),
				Addresses:  int(aws.ToInt32(t.NetworkInfo.Ipv4AddressesPerInterface)),
			})
		}
	}
	return found, nil
}

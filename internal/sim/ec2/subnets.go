package ec2

import (
	"net/url"
	"slices"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Subnet is a subnet, as DescribeSubnets gives it.
type Subnet struct {
	ID    string `xml:"subnetId"`
	Zone  string `xml:"availabilityZone"`
	Block string `xml:"cidrBlock"`
	Free  int    `xml:"availableIpAddressCount"`
}

func (s *Service) describeSubnets(form url.Values) (any, error) {
	ids := numbered(form, "SubnetId")
	if ids == nil || s.Subnets == nil {
		return nil, wire.Unimplemented("a list of all subnets, or subnets with no VPC")
	}
	all, err := s.Subnets()
	if err != nil {
		return nil, err
	}
	var out struct {
		Subnets []Subnet `xml:"subnetSet>item"`
	}
	for _, id := range ids {
		i := slices.IndexFunc(all, func(subnet Subnet) bool { return subnet.ID == id })
		if i < 0 {
			return nil, wire.Errorf("InvalidSubnetID.NotFound", "The subnet ID '%s' does not exist", id)
		}
		out.Subnets = append(out.Subnets, all[i])
	}
	return out, nil
}

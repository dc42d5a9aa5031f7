package ec2

import (
	"net/url"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Instance is an instance, as DescribeInstances gives it.
type Instance struct {
	ID       string    `xml:"instanceId"`
	Name     string    `xml:"privateDnsName"`
	Launched time.Time `xml:"launchTime"`
}

// describeInstances knows only the filter instance-id. Unlike InstanceId, it passes over an id that EC2 does not have.
// https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_DescribeInstances.html
func (s *Service) describeInstances(form url.Values) (any, error) {
	const mostValues = 200
	ids := numbered(form, "Filter.1.Value")
	if form.Get("Filter.1.Name") != "instance-id" || s.Instances == nil {
		return nil, wire.Unimplemented("ec2:DescribeInstances without the filter instance-id")
	}
	if len(ids) > mostValues {
		return nil, wire.Errorf("FilterLimitExceeded", "The maximum number of filter values specified on a single call is %d", mostValues)
	}
	type reservation struct {
		Instance Instance `xml:"instancesSet>item"`
	}
	var out struct {
		Reservations []reservation `xml:"reservationSet>item"`
	}
	for _, i := range s.Instances() {
		if slices.Contains(ids, i.ID) {
			i.Launched = i.Launched.UTC().Truncate(time.Second)
			out.Reservations = append(out.Reservations, reservation{i})
		}
	}
	return out, nil
}

package autoscaling

// defaultGroupQuota is an account's until someone has it raised.
// https://docs.aws.amazon.com/autoscaling/ec2/userguide/ec2-auto-scaling-quotas.html
const defaultGroupQuota = 500

type limitsXML struct{ MaxNumberOfAutoScalingGroups, NumberOfAutoScalingGroups int }

// describeLimits gives a world with more groups than the default a quota that has been raised to twice as many.
func (s *Service) describeLimits() limitsXML {
	if len(s.groups) > defaultGroupQuota {
		return limitsXML{2 * len(s.groups), len(s.groups)}
	}
	return limitsXML{defaultGroupQuota, len(s.groups)}
}

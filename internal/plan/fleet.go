package plan

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/plan/decision"
)

// This file tells of what a sweep has found about the stack as a whole.

// LargestFleet is the most groups that one stack has been measured with. It is EKS's default quota for a Region.
const LargestFleet = 3000

func checkFleetSize(in decision.Input, size int) {
	if size > LargestFleet {
		in.Found(condition.FleetTooLarge.With("groups", size, "most", LargestFleet))
	} else if size > 0 {
		in.Ended(condition.FleetTooLarge)
	}
}

func checkHub(in decision.Input, s Snapshot) {
	if s.HubTrouble != "" {
		in.Found(condition.HubRefuses.With("error", s.HubTrouble))
	} else if s.FleetSize > 0 {
		in.Ended(condition.HubRefuses)
	}
}

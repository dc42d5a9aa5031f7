package sweep

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
)

// Stack is what a sweep has found about the stack as a whole.
type Stack struct {
	// Groups is 0 until a cluster has been counted.
	Groups int
	// HubRefusal is why the hub did not take the sweep's report, if that will not pass by itself. HubDown is set if it may.
	HubRefusal string
	HubDown    bool
}

// Conditions are those that stand, and those that have ended. One that the sweep could not judge stays as it was.
func (s Stack) Conditions() *condition.Set {
	var found condition.Set
	if s.Groups > group.LargestFleet {
		found.Found(condition.FleetTooLarge.With("groups", s.Groups, "most", group.LargestFleet))
	} else if s.Groups > 0 {
		found.Ended(condition.FleetTooLarge)
	}
	if s.HubRefusal != "" {
		found.Found(condition.HubRefuses.With("error", s.HubRefusal))
	} else if !s.HubDown {
		found.Ended(condition.HubRefuses)
	}
	return &found
}

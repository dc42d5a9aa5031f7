package autoscaling

import (
	"fmt"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Sizes are a group's bounds and its desired capacity.
type Sizes struct{ Min, Desired, Max int }

// String writes the sizes as min/desired/max.
func (s Sizes) String() string { return fmt.Sprintf("%d/%d/%d", s.Min, s.Desired, s.Max) }

// Edit names the sizes to change; nil leaves one alone.
type Edit struct{ Min, Desired, Max *int }

// Over returns s with the edited values in place, and nothing adjusted to fit.
func (e Edit) Over(s Sizes) Sizes {
	if e.Min != nil {
		s.Min = *e.Min
	}
	if e.Desired != nil {
		s.Desired = *e.Desired
	}
	if e.Max != nil {
		s.Max = *e.Max
	}
	return s
}

func (s Sizes) validate() error {
	switch {
	case s.Min < 0:
		return invalid("Min bound, %d, must be greater than or equal to 0", s.Min)
	case s.Max < s.Min:
		return invalid("Max bound, %d, must be greater than or equal to min bound, %d", s.Max, s.Min)
	case s.Desired < s.Min || s.Desired > s.Max:
		return invalid("Desired capacity:%d must be between the specified min size:%d and max size:%d", s.Desired, s.Min, s.Max)
	}
	return nil
}

// Party is a kind of actor.
type Party string

// The parties that change a group.
const (
	Client     Party = "client" // a caller of the Auto Scaling API
	EKS        Party = "eks"
	Autoscaler Party = "autoscaler"
	Itself     Party = "autoscaling" // an instance refresh or a health check
)

// Actor is who made a change.
type Actor struct {
	Party Party
	// Caller is the Client, or for EKS whoever asked for the update.
	Caller wire.Caller
	// Unasked is set when EKS adds a desired size of its own to the caller's bounds.
	Unasked bool
	// Overtaken is set when a desired that was no cut as EKS took it has become one, since someone has raised the group meanwhile.
	Overtaken bool
}

// Operation is an API operation that changes sizes.
type Operation string

// The operations that change sizes.
const (
	UpdateGroup       Operation = "UpdateAutoScalingGroup"
	SetDesired        Operation = "SetDesiredCapacity"
	TerminateInstance Operation = "TerminateInstanceInAutoScalingGroup"
	DeleteGroup       Operation = "DeleteAutoScalingGroup"
)

// Resize is an accepted write of a group's sizes. From and To may be equal.
type Resize struct {
	Group     *Group
	By        Actor
	Operation Operation
	From, To  Sizes
}

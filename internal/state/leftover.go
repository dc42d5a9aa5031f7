package state

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// Leftover is what updates have left.
type Leftover struct {
	Max         *LeftoverMax         `json:"max,omitempty"`
	Nodes       *LeftoverNodes       `json:"nodes,omitempty"`
	Unavailable *LeftoverUnavailable `json:"unavailable,omitempty"`
}

// OwnMax is the group's max without a surge that is still in it.
func (s *Leftover) OwnMax(asg group.ASG) int {
	if s.Max != nil && s.Max.Raised == asg.Sizes.Max {
		return s.Max.Before
	}
	return asg.Sizes.Max
}

// LeftoverMax is a surge that is still in max. It is not drift.
type LeftoverMax struct {
	ASG    string `json:"asg"`
	Before int    `json:"before"`
	Raised int    `json:"raised"`
	// Max goes back once desired is at most Fits. Nil leaves it raised.
	Fits    *int      `json:"fits,omitempty"`
	RetryAt time.Time `json:"retryAt,omitzero"`
}

// LeftoverNodes are extra nodes that could not be removed. Another update would add its own on top of them.
type LeftoverNodes struct {
	ASG string `json:"asg"`
	// Wanted is desired without them.
	Wanted int `json:"wanted"`
	// Desired is with them, as the update left it.
	Desired int       `json:"desired,omitempty"`
	Since   time.Time `json:"since"`
}

// LeftoverUnavailable is a group's own max-unavailable, while a fast update's may stand in its place.
type LeftoverUnavailable struct {
	Own       group.Unavailable   `json:"own"`
	Ours      []group.Unavailable `json:"ours"`
	Restoring *RunningUpdate      `json:"restoring,omitempty"`
	RetryAt   time.Time           `json:"retryAt,omitzero"`
}

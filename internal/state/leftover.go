package state

import (
	"cmp"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// Leftover is what updates have left.
type Leftover struct {
	Max         *LeftoverMax         `json:"max,omitempty"`
	Nodes       *LeftoverNodes       `json:"nodes,omitempty"`
	Unavailable *LeftoverUnavailable `json:"unavailable,omitempty"`
}

// Without returns a group's sizes without what updates have left in them. An autoscaler keeps what it has added since.
func (s *Leftover) Without(sizes group.Sizes) group.Sizes {
	if s.Max != nil && s.Max.Raised == sizes.Max {
		sizes.Max = s.Max.Before
	}
	if left := s.Nodes; left != nil {
		added := max(0, sizes.Desired-cmp.Or(left.Desired, sizes.Desired))
		sizes.Desired = min(sizes.Desired, left.Wanted+added)
	}
	return sizes
}

// LeftoverMax is a max that is still above the group's own, after an update or an entry. It is not drift.
type LeftoverMax struct {
	ASG    string `json:"asg"`
	Before int    `json:"before"`
	Raised int    `json:"raised"`
	// Max goes back once desired is at most Fits. Nil leaves it raised.
	Fits    *int      `json:"fits,omitempty"`
	RetryAt time.Time `json:"retryAt,omitzero"`
	// Follows is set after an entry. Max then comes down with desired, and Lowering is where the last call takes it.
	Follows  bool `json:"follows,omitempty"`
	Lowering int  `json:"lowering,omitempty"`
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

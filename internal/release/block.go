package release

import (
	"time"

	"github.com/nodetend/nodetend/internal/group"
)

// Block records that a group's alarm fired while it ran a build. It keeps the
// build from every group that follows that one, after CloudWatch has forgotten.
type Block struct {
	Leader  group.Ref `json:"leader"`
	Build   string    `json:"build"`
	Release string    `json:"release"` // as the leader ran it
	Alarm   string    `json:"alarm"`
	Fired   time.Time `json:"fired"`
	// Cleared is when an operator lifted the block. Only a later alarm sets it again.
	Cleared time.Time `json:"cleared,omitzero"`
}

// InForce reports whether the block still holds.
func (b Block) InForce() bool { return b.Cleared.IsZero() }

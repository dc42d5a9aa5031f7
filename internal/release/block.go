package release

import (
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
)

// Block records that a group's alarm fired while it ran a build, or, with no Alarm, that its pods did not start on it.
// It keeps the build from every group that follows that one, after CloudWatch has forgotten.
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

// Cause completes "blocked, because".
func (b Block) Cause() string {
	if b.Alarm == "" {
		return fmt.Sprintf("the pods of %v were not Ready on %s at %s", b.Leader, b.Release, prose.Clock(b.Fired))
	}
	return fmt.Sprintf("the alarm %s fired at %s while %v ran %s", prose.Quote(b.Alarm), prose.Clock(b.Fired), b.Leader, b.Release)
}

package release

import (
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Block records that a group's alarm fired while it ran a build, or, with no Alarm, that its pods did not start on it.
// It keeps the build from every group that follows that one, after CloudWatch has forgotten.
type Block struct {
	Leader group.Ref `json:"leader"`
	// Build may also be an image or instance types, if that is what the update changed.
	Build   string    `json:"build"`
	Release string    `json:"release"` // as the leader ran it
	Alarm   string    `json:"alarm"`
	Fired   time.Time `json:"fired"`
	// Kubernetes is the version that the leader ran. A halt has it only if the update was to that version.
	Kubernetes string `json:"kubernetes,omitempty"`
	// Halts, if on-alarm has set it, is the group, cluster or fleet that the build is kept from as well.
	Halts group.Ref `json:"halts,omitzero"`
	// Cleared is when an operator lifted the block. Only a later alarm sets it again.
	Cleared time.Time `json:"cleared,omitzero"`
}

// InForce reports whether the block still holds.
func (b Block) InForce() bool { return b.Cleared.IsZero() }

// Halting reports whether on-alarm has set the block.
func (b Block) Halting() bool { return b.Halts != group.Ref{} }

// Cause completes "blocked, because".
func (b Block) Cause() string {
	if b.Alarm == "" {
		return fmt.Sprintf("the pods of %v were not Ready on %s at %s", b.Leader, Label(b.Release), phrase.Clock(b.Fired))
	}
	return fmt.Sprintf("the alarm %s fired at %s while %v ran %s", phrase.Quote(b.Alarm), phrase.Clock(b.Fired), b.Leader, Label(b.Release))
}

// Bake is the time in which a group's alarms count against what an update has brought.
type Bake struct {
	// Build, Release and Kubernetes are as in a Block. They are empty if the update changed nothing that has a name.
	Build      string    `json:"build,omitempty"`
	Release    string    `json:"release,omitempty"`
	Kubernetes string    `json:"kubernetes,omitempty"`
	Began      time.Time `json:"began"`
	// Ended is when the update did. The setting bake counts from then.
	Ended    time.Time `json:"ended,omitzero"`
	Evidence Evidence  `json:"evidence,omitzero"`
}

package state

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
)

// Recycle is the detail of an operation that replaces a group's nodes, a batch at a time.
type Recycle struct {
	// Original is what the ASG launched before, if the operation changes that. Launching is what its new nodes have.
	Original  *Launches `json:"original,omitempty"`
	Launching Launches  `json:"launching,omitzero"`
	// Followed is $Latest or $Default, if the ASG named that. WasIncomplete is set if an earlier recycle had not finished.
	Followed      string `json:"followed,omitempty"`
	WasIncomplete bool   `json:"wasIncomplete,omitempty"`

	// Stay are the nodes that a renewal found and is not about.
	Stay []string `json:"stay,omitempty"`

	Batch *RecycleBatch `json:"batch,omitempty"`
	// Outdated is how many nodes were outdated before the last batch, and Futile counts the batches in a row that replaced none.
	Outdated int `json:"outdated,omitempty"`
	Futile   int `json:"futile,omitempty"`
	// Skew is how many nodes were in the wrong zone before the last batch that levelled them.
	Skew int `json:"skew,omitempty"`
	// Kept counts the nodes of a failed batch that could not be drained either.
	Kept int `json:"kept,omitempty"`
	// Workloads are those that the batches so far have moved.
	Workloads []group.Workload `json:"workloads,omitempty"`
	// DrainCutShort is set if someone has changed the sizes so that a drain ended before its pods were Ready.
	DrainCutShort bool `json:"drainCutShort,omitempty"`
}

// Launches is an ASG's launch template version, by number, and its policy's instance types.
type Launches struct {
	Template group.Template `json:"template"`
	Types    []string       `json:"types,omitempty"`
	// Renewed is set in place of those for a renewal. These instances are outdated, and no others.
	Renewed []string `json:"renewed,omitempty"`
}

// RecycleBatch is the nodes that we have added. Like EKS it raises max with desired, so that an autoscaler keeps its headroom.
type RecycleBatch struct {
	Nodes int `json:"nodes"`
	// Before are the sizes without them, and Written those of our last call, which was made at WrittenAt.
	Before    group.Sizes `json:"before"`
	Written   group.Sizes `json:"written"`
	WrittenAt time.Time   `json:"writtenAt"`
	// Widened is set once more nodes have been added, in the hope that one lands in a zone that must keep a node.
	Widened bool `json:"widened,omitempty"`
}

// Equal reports whether two are the same.
func (l Launches) Equal(other Launches) bool {
	return l.Template == other.Template && group.SameTypes(l.Types, other.Types)
}

// Outdated reports whether a member was launched from anything else.
func (l Launches) Outdated(i group.Instance) bool {
	if len(l.Renewed) > 0 {
		return change.Renewal{Nodes: l.Renewed}.Replaces(i)
	}
	return change.Outdated(group.ASG{Types: l.Types}, l.Template)(i)
}

// Current reports whether a member was launched from this.
func (l Launches) Current(i group.Instance) bool { return i.Counts() && !l.Outdated(i) }

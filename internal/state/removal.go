package state

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Purpose says who a removal works for.
type Purpose string

// The purposes.
const (
	ForSurplus  Purpose = "surplus"
	ForCut      Purpose = "edit"
	ForOutdated Purpose = "outdated" // a recycle's batch, or the whole of a replaced group
	ForUndo     Purpose = "undo"     // the nodes that a failed recycle or replacement added
)

// Removal is a removal under way, and what it has set on nodes. Its zero value is none.
type Removal struct {
	For   Purpose    `json:"for,omitempty"`
	Plan  NodeChoice `json:"plan,omitzero"`
	Began time.Time  `json:"began,omitzero"`
	// Lowered is when the size was written. The plan is fixed from then on.
	Lowered time.Time `json:"lowered,omitzero"`
	// Drain is nil if the nodes go undrained.
	Drain *Drain `json:"drain,omitempty"`
	// Pacing is set if they go in batches. It lasts as long as our protection does.
	Pacing *Pacing `json:"pacing,omitempty"`

	// Protected and Cordoned are stored before the calls that they describe. They outlast the removal if the cluster can't be reached.
	Protected []string  `json:"protected,omitempty"`
	Cordoned  bool      `json:"cordoned,omitempty"`
	RetryAt   time.Time `json:"retryAt,omitzero"`
	// Refused is why AWS would not change the protection, and until when it is not asked again.
	Refused *Reason `json:"refused,omitempty"`
}

// Active reports whether there is a removal under way.
func (s *Removal) Active() bool { return !s.Began.IsZero() }

// Unfinished reports whether there is a removal under way, or anything of ours left on the nodes.
func (s *Removal) Unfinished() bool { return s.Active() || s.Cordoned || len(s.Protected) > 0 }

// Preparing reports whether a removal for this purpose has begun and not yet lowered the size.
func (s *Removal) Preparing(purpose Purpose) bool { return s.For == purpose && s.Lowered.IsZero() }

// NodeChoice says which nodes stay and which go.
type NodeChoice struct {
	Keep   []string    `json:"keep,omitempty"`
	Remove []string    `json:"remove,omitempty"`
	Target group.Sizes `json:"target"`
}

// Pacing lets undrained nodes go in batches. Desired is lowered once, and our protection holds the nodes that must wait.
type Pacing struct {
	// The Empty nodes go first, and up to Nodes at a time. The others go one at a time, since two may hold both of an app's pods.
	Nodes int      `json:"nodes"`
	Empty []string `json:"empty,omitempty"`
	// Last is when a node was last let go, by us or by a lower desired of someone else's.
	Last time.Time `json:"last,omitzero"`
	// Moved is when pods last lost their node.
	Moved time.Time `json:"moved,omitzero"`
}

// DrainStage is how far a drain has come with its present choice of nodes.
type DrainStage string

// The stages, in order.
const (
	NodesChosen    DrainStage = ""
	NodesInspected DrainStage = "inspected"
	// Evicting follows a second look for room, once the nodes are cordoned. Of two groups that drain at once, one then sees the other.
	Evicting DrainStage = "evicting"
)

// Drain empties the chosen nodes. All are cordoned at once, so that no pod moves twice, and they are emptied in batches.
type Drain struct {
	Stage DrainStage `json:"stage,omitempty"`
	// Workloads are counted before the first eviction, so that a batch can wait for its pods' successors.
	// A later batch may raise a count, but never lowers one.
	Workloads []group.Workload `json:"workloads,omitempty"`
	// Ranked are the nodes that may go, the best first. They are kept until the choice has been inspected.
	Ranked []string `json:"ranked,omitempty"`
	// Stuck are the nodes that turned out not to be able to go, and WhyStuck has the first few reasons.
	Stuck    []string `json:"stuck,omitempty"`
	WhyStuck []string `json:"whyStuck,omitempty"`
	// LackedRoom is set if a lack of room was among those.
	LackedRoom bool `json:"lackedRoom,omitempty"`
	// Partly is set if fewer nodes were chosen than should go, and says what keeps the rest.
	Partly string `json:"partly,omitempty"`
	// Refusing are the chosen nodes with a pod that no budget lets go. Their batches come last, so that they hold up no other.
	Refusing []string `json:"refusing,omitempty"`
	// Tight is set while some pod only just has room, so that each round looks for room again.
	Tight bool `json:"tight,omitempty"`
	// Short names the workloads that lacked pods at the last inspection. No batch begins while there is one.
	Short []string `json:"short,omitempty"`
	// Occupied are the chosen nodes that had pods at the last decision.
	Occupied []string `json:"occupied,omitempty"`
	// Opened are the nodes of this batch and of those before it.
	Opened     []string  `json:"opened,omitempty"`
	BatchBegan time.Time `json:"batchBegan,omitzero"`
	// Deregistered is when the batch was taken out of its load balancers.
	Deregistered time.Time `json:"deregistered,omitzero"`

	// Empty are the nodes of a standby that may go, as found at EmptyAt. Awaited names the pods that keep others until they end.
	Empty   []string  `json:"empty,omitempty"`
	EmptyAt time.Time `json:"emptyAt,omitzero"`
	Awaited []string  `json:"awaited,omitempty"`

	// Fewest is the least that the batch has had left to do, and ProgressAt is when that last fell.
	Fewest     *Backlog  `json:"fewest,omitempty"`
	ProgressAt time.Time `json:"progressAt"`
	// Blockers are those of the last round, and Emptied counts the nodes of the batches that are over. Both are for status.
	Blockers []string `json:"blockers,omitempty"`
	Emptied  int      `json:"emptied,omitempty"`
}

// Backlog counts the pods that have yet to leave, and the successors that are not yet Ready.
type Backlog struct {
	Remaining int `json:"remaining"`
	Unready   int `json:"unready"`
}

func (b Backlog) String() string {
	if b.Remaining > 0 {
		return phrase.Count(b.Remaining, "pod") + " still to leave"
	}
	return phrase.Count(b.Unready, "moved pod") + " not yet Ready"
}

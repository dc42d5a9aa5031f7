// Package operation is the one engine that changes a group's nodes. Its Driver owns what every way of doing so needs:
// gates, raises, safeguards, tries and notices. Each way is a Strategy, in a package below this one.
package operation

import (
	"encoding/json"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/baseline"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/pace"
	"github.com/nodetend/nodetend/internal/plan/sizing"
)

// Operation is one change of a group's nodes, from its first call until nothing of it is left.
type Operation struct {
	Change change.Change `json:"change"`
	// Ours is false for an update that someone else has started.
	Ours  bool      `json:"ours,omitempty"`
	Began time.Time `json:"began"`
	Phase Phase     `json:"phase"`
	Since time.Time `json:"since"`

	// UpdateID is EKS's, if EKS does the work.
	UpdateID string `json:"updateId,omitempty"`

	Timings Timings `json:"timings,omitzero"`
	Extra   Extra   `json:"extra,omitzero"`

	Safeguards *Safeguards `json:"safeguards,omitempty"`
	Batch      pace.Batch  `json:"batch,omitzero"`
	// Before is the ASG as the operation found it, or nil if that is not known.
	Before *baseline.Shape `json:"before,omitempty"`
	// Sizes are those that the group would have without the operation's extra nodes.
	Sizes group.Sizes `json:"sizes"`
	// OldNodes is the most nodes that the operation has been seen to have to replace, or 0 if that is not known.
	OldNodes int `json:"oldNodes,omitempty"`
	// Replacement names a node group that the operation makes. It is stored before that is created, so that none is forgotten.
	Replacement string `json:"replacement,omitempty"`
	// Raising is an edit whose call is in flight.
	Raising *sizing.Request `json:"raising,omitempty"`

	// Failure is why the operation is being undone.
	Failure *decision.Reason `json:"failure,omitempty"`
	// Concluded is set once the outcome has been told.
	Concluded bool `json:"concluded,omitempty"`
	// ParkedIn is the phase that a parked operation goes on with.
	ParkedIn Phase `json:"parkedIn,omitempty"`

	// Detail is the strategy's own state.
	Detail json.RawMessage `json:"detail,omitempty"`
}

// New returns an operation on the group as it is now.
func New(in decision.Input, c change.Change, phase Phase, strategy Strategy) *Operation {
	op := &Operation{
		Change: c, Ours: true, Began: in.Now, Phase: phase, Since: in.Now, Before: new(baseline.ShapeOf(in.ASG)), Sizes: in.ASG.Sizes,
	}
	op.Store(strategy)
	return op
}

// Store keeps a strategy's state in the operation.
func (op *Operation) Store(strategy Strategy) {
	op.Detail, _ = json.Marshal(strategy) // A strategy is plain data.
}

// ReplacesNodes reports whether there is an operation, and it is more than a scale-in.
func (op *Operation) ReplacesNodes() bool { return op != nil && op.Change.Kind != change.ScaleIn }

// Underway reports whether there is an operation that has touched nodes and has yet to tell how it came out.
func (op *Operation) Underway() bool {
	return op.ReplacesNodes() && op.Phase != Preparing && !op.Concluded
}

// Fields is the operation as notices carry it.
func (op *Operation) Fields() notice.Change {
	fields := op.Change.Fields()
	if fields.UpdateID, fields.Began = op.UpdateID, op.Began.UTC(); !op.Ours {
		fields.Cause = notice.ByOutsider
	}
	return fields
}

// Ended is Fields for the notice that tells how the operation came out.
func (op *Operation) Ended(now time.Time, outcome notice.Outcome) notice.Change {
	fields := op.Fields()
	fields.Ended, fields.Outcome, fields.SurplusNodeMinutes = now.UTC(), outcome, op.Extra.NodeMinutes(now)
	return fields
}

// HoldsSlot reports whether the operation counts against its cluster's concurrency.
func (op *Operation) HoldsSlot() bool {
	return op.ReplacesNodes() && !op.Phase.Parked() && !op.Concluded
}

// Strategy is one way of changing nodes. Its value is its state, which the driver stores as JSON.
type Strategy interface {
	// Hear takes in what became of the strategy's last call. An error fails the operation.
	Hear(Context) error
	// Advance takes the change one step on. With no step it has entered another phase, or can only rest.
	Advance(Context) (decision.Result, error)
	// Abort is Advance for the phases of an undo. After an error it is tried again later.
	Abort(Context) (decision.Result, error)

	// Capacity says where a raise goes, and Raised takes in one that has been made there.
	Capacity(Context) Capacity
	Raised(c Context, request *sizing.Request, written group.Sizes)
}

// Capacity is the node group that takes a raise.
type Capacity struct {
	Group group.Live
	// Sizes are the group's without the operation's extra nodes.
	Sizes group.Sizes
	// Spare is set if the extra nodes are no longer needed, and so count towards a raise.
	Spare bool
}

// Context is a decision's input, with the stored state that an operation may change.
type Context struct {
	gate.Request
	Op *Operation
	// Replacement is the node group that Op names, if it exists.
	Replacement group.Live
	// Named is set while the parameters' name means this group and no other.
	Named bool

	Edits   *sizing.State
	Removal *removal.State
	Updates decision.UpdateSearch
}

// On returns the context with another node group in it.
func (c Context) On(live group.Live) Context {
	c.Input = c.About(live)
	return c
}

// Enter moves the operation to a phase. Its result has no step, so the driver goes on with that phase at once.
func (c Context) Enter(next Phase) (decision.Result, error) {
	c.Op.Enter(next, c.Now)
	return decision.Result{}, nil
}

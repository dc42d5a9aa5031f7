package state

import (
	"encoding/json"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/settings"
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
	Batch      Batch       `json:"batch,omitzero"`
	Slot       Slot        `json:"slot,omitzero"`
	// Singles names the workloads whose only pod must move. It is kept until the start has been told.
	Singles string `json:"singles,omitempty"`
	// Before is the ASG as the operation found it, or nil if that is not known.
	Before *ASGShape `json:"before,omitempty"`
	// Sizes are those that the group would have without the operation's extra nodes.
	Sizes group.Sizes `json:"sizes"`
	// OldNodes is the most nodes that the operation has been seen to have to replace, or 0 if that is not known.
	OldNodes int `json:"oldNodes,omitempty"`
	// Replacement names the node group that the pods move to. It is stored before that is created, so that none is forgotten.
	Replacement string `json:"replacement,omitempty"`
	// Raising is an edit whose call is in flight.
	Raising *SizeCall `json:"raising,omitempty"`

	// Failure is why the operation is being undone.
	Failure *Reason `json:"failure,omitempty"`
	// LaunchesRefused is set beside a Failure if EC2 would not start some of its nodes.
	LaunchesRefused bool `json:"launchesRefused,omitempty"`
	// Concluded is set once the outcome has been told.
	Concluded bool `json:"concluded,omitempty"`
	// BehindEKS is set while the undo is deferred only until EKS has ended someone else's update.
	BehindEKS bool `json:"behindEKS,omitempty"`
	// ParkedIn is the phase that a parked operation goes on with.
	ParkedIn Phase `json:"parkedIn,omitempty"`

	// Detail is the strategy's own state.
	Detail json.RawMessage `json:"detail,omitempty"`
}

// ReplacesNodes reports whether there is an operation, and it is more than a scale-in.
func (op *Operation) ReplacesNodes() bool { return op != nil && op.Change.Kind != change.ScaleIn }

// Underway reports whether there is an operation that has touched nodes and has yet to tell how it came out.
func (op *Operation) Underway() bool {
	return op.ReplacesNodes() && op.Phase != Preparing && !op.Concluded
}

// Fields is the operation as notices carry it.
func (op *Operation) Fields() notice.NodeChange {
	fields := op.Change.Fields()
	fields.UpdateID, fields.Began = op.UpdateID, op.Began.UTC()
	if !op.Ours {
		fields.Cause = notice.ByOutsider
	}
	return fields
}

// Ended is Fields for the notice that tells how the operation came out.
func (op *Operation) Ended(now time.Time, outcome notice.Outcome) notice.NodeChange {
	fields := op.Fields()
	fields.Ended, fields.Outcome, fields.SurplusNodeMinutes = now.UTC(), outcome, op.Extra.NodeMinutes(now)
	return fields
}

// HoldsSlot reports whether the operation counts against its cluster's concurrency. Slot says who may run beside it.
func (op *Operation) HoldsSlot() bool {
	return op.ReplacesNodes() && !op.Phase.Parked() && !op.Concluded
}

// SlotFreed reports whether the operation has let those who share slots go on before its end.
func (op *Operation) SlotFreed() bool { return op != nil && op.Slot.Freed }

// KeepsEdits reports whether cuts must wait for the operation. Otherwise edits take their usual way.
func (op *Operation) KeepsEdits() bool {
	if op == nil {
		return false
	}
	twoGroupsRun := op.Phase == Held && op.Replacement != ""
	return !op.Phase.Parked() || twoGroupsRun
}

// Safeguards are the settings that an operation began with, and keeps if their parameters are deleted.
type Safeguards struct {
	Drain               bool               `json:"drain,omitempty"`
	DrainTimeout        time.Duration      `json:"drainTimeout"`
	DeregistrationDelay time.Duration      `json:"deregistrationDelay,omitempty"`
	MaxUnavailable      *group.Unavailable `json:"maxUnavailable,omitempty"`
	Shrink              string             `json:"shrink"`
	Alarms              []string           `json:"alarms,omitempty"`
}

// SafeguardsOf takes them from the settings as an operation begins.
func SafeguardsOf(s settings.Settings) *Safeguards {
	return &Safeguards{s.Drain, s.DrainTimeout, s.DeregistrationDelay, s.MaxUnavailable, s.Shrink, s.Alarms}
}

// Over returns the settings in force for the operation. A value that is written meanwhile counts, except that drain stays on.
func (g *Safeguards) Over(s settings.Settings) settings.Settings {
	g.Drain = g.Drain || s.Drain
	s.Drain = g.Drain
	keep(s, settings.DrainTimeout, &s.DrainTimeout, g.DrainTimeout)
	keep(s, settings.DeregistrationDelay, &s.DeregistrationDelay, g.DeregistrationDelay)
	keep(s, settings.MaxUnavailable, &s.MaxUnavailable, g.MaxUnavailable)
	keep(s, settings.Alarms, &s.Alarms, g.Alarms)
	if s.Unreadable(settings.Shrink) == "" {
		keep(s, settings.Shrink, &s.Shrink, g.Shrink)
	}
	return s
}

// InForce is Over for those who only look: it changes nothing that is stored.
func (op *Operation) InForce(s settings.Settings) settings.Settings {
	if op.Safeguards == nil {
		return s
	}
	return new(*op.Safeguards).Over(s)
}

func keep[T any](s settings.Settings, name settings.Name, value *T, began T) {
	if s.Source(name).Name == "" || s.Unreadable(name) != "" {
		*value = began
	}
}

// ScaleIn is the detail of an operation that chooses the nodes for a cut.
type ScaleIn struct {
	// Edits identifies the edits that it is for.
	Edits string `json:"edits,omitempty"`
}

// Store keeps the detail of the operation's kind.
func (op *Operation) Store(detail any) {
	op.Detail, _ = json.Marshal(detail) // A detail is plain data.
}

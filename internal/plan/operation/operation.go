// Package operation is the one engine that changes a group's nodes. Its Driver owns what every way of doing so needs:
// gates, raises, safeguards, tries and notices. Each way is a Strategy, in a package below this one.
package operation

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/sizing"
	"github.com/nodetend/nodetend/internal/state"
)

// New returns an operation on the group as it is now.
func New(in decision.Input, c change.Change, phase state.Phase, strategy Strategy) *state.Operation {
	op := &state.Operation{
		Change: c, Ours: true, Began: in.Now, Phase: phase, Since: in.Now, Before: new(state.ShapeOf(in.ASG)), Sizes: in.ASG.Sizes,
	}
	op.Store(strategy)
	return op
}

// Unstarted is the context of a change that has no operation yet, for a step ahead of it that can Fail.
func Unstarted(r gate.Request, began time.Time) Context {
	return Context{Request: r, Op: &state.Operation{Change: r.Change, Ours: true, Began: began, Phase: state.Preparing}}
}

// Fail tells of the failure of an Unstarted change, and counts it as a try.
func (c Context) Fail(err error) {
	c.fail(err)
	c.Conclude("")
}

// Strategy is one way of changing nodes. Its value is its state, which the driver stores as JSON.
type Strategy interface {
	// TakeAnswer takes in what became of the strategy's last call. An error fails the operation.
	TakeAnswer(Context) error
	// Advance takes the change one step on. With no step it has entered another phase, or can only rest.
	Advance(Context) (decision.Result, error)
	// Abort is Advance for the phases of an undo. After an error it is tried again later.
	Abort(Context) (decision.Result, error)

	// Capacity says where a raise goes, and Raised takes in one that has been made there.
	Capacity(Context) Capacity
	Raised(c Context, request *state.SizeCall, written group.Sizes)
}

// Capacity is the node group that takes a raise.
type Capacity struct {
	Group group.Live
	// Sizes are the group's without the operation's extra nodes.
	Sizes group.Sizes
	// Spare is set if the extra nodes are no longer needed, and so count towards a raise.
	Spare bool
	// Behind is set while the group has yet to get an earlier change of its sizes, which Advance is about to give it.
	Behind bool
}

// Context is a decision's input, with the stored state that an operation may change.
type Context struct {
	gate.Request
	Op *state.Operation
	// Replacement is the node group that Op names, if it exists.
	Replacement group.Live
	// Named is set while the parameters' name means this group and no other.
	Named bool

	Edits   sizing.Sizer
	Removal removal.Remover
	Updates decision.UpdateSearch
	// StandbyState is what is stored of a pair's standby.
	StandbyState *state.Standby
}

// On returns the context with another node group in it.
func (c Context) On(live group.Live) Context {
	c.Input = c.About(live)
	return c
}

// Enter moves the operation to a phase. Its result has no step, so the driver goes on with that phase at once.
func (c Context) Enter(next state.Phase) (decision.Result, error) {
	c.Op.Enter(next, c.Now)
	return decision.Result{}, nil
}

// Package scalein chooses the nodes that a size edit removes, drains them if drain is on, and then applies the edit.
package scalein

import (
	"errors"

	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/sizing"
	"github.com/nodetend/nodetend/internal/state"
)

// ScaleIn is the strategy. It follows the edits as they change, so a cut can be deepened or taken back in mid-drain.
type ScaleIn struct {
	operation.NoExtraNodes `json:"-"`
	state.ScaleIn
}

var errStopped = errors.New("the group is stopped")

// Needed reports whether a request removes nodes that can't be left to the ASG to pick.
func Needed(r gate.Request, request *state.SizeCall) bool {
	goal := goalOf(r, request)
	return sizing.Removes(r.ASG, request.Resize) && (goal.Drain || goal.NeedsChoice(r.ASG))
}

func goalOf(r gate.Request, request *state.SizeCall) removal.Goal {
	target := request.After()
	goal := removal.Goal{
		For: state.ForCut, Target: target, Drain: r.Settings.Drain, Home: r.ASG.Occupied(), Partial: true, MayStrand: target.Desired == 0,
	}
	// With drain on, the cluster says which nodes have joined.
	if partial := r.History.Partial; !goal.Drain && partial != nil && partial.Unjoined {
		goal.Unjoined = partial.Nodes(r.ASG)
	}
	return goal
}

// TakeAnswer implements operation.Strategy. The one call of a scale-in belongs to its edits.
func (*ScaleIn) TakeAnswer(operation.Context) error { return nil }

// Advance implements operation.Strategy.
func (s *ScaleIn) Advance(c operation.Context) (decision.Result, error) {
	switch c.Op.Phase {
	case state.Draining:
		return s.drain(c)
	case state.Removing:
		if plan := c.Removal.Plan; c.ASG.Sizes.Desired > plan.Target.Desired && len(c.ASG.MembersAmong(plan.Remove)) > 0 {
			return c.Enter(state.Draining)
		}
		c.Removal.Lowered = c.Now
		return c.Enter(state.CleaningUp)
	default:
		return s.Abort(c)
	}
}

func (s *ScaleIn) drain(c operation.Context) (decision.Result, error) {
	if !c.Named || !c.Group.Status.Idle() {
		return c.Enter(state.CleaningUp)
	}
	// A stop lets the batch under way go on, but only for the edits that it began with.
	stopped, edits := c.Settings.Stopped() != "" || c.Settings.DryRun, c.Edits.Pending(c.Input)
	if stopped && edits == s.Edits {
		c.Settings.Enroll, c.Settings.Paused, c.Settings.DryRun = true, false, false
	}
	request, result := c.Edits.Request(c.Input)
	if result.HasStep() {
		return result, nil
	}
	if request == nil || !sizing.Removes(c.ASG, request.Resize) {
		return c.Enter(state.CleaningUp)
	}
	s.Edits, c.Op.Sizes = c.Edits.Pending(c.Input), c.ASG.Sizes

	goal := goalOf(c.Request, request)
	goal.Drain = goal.Drain || c.Removal.Drain != nil // A drain that has begun is seen through.
	goal.LastNodes = goal.MayStrand && sizing.BySchedule(request)
	goal.Gate = func() error {
		if stopped {
			return errStopped
		}
		return nil
	}
	result, err := c.Removal.Prepare(c.Input, goal)
	switch {
	case result.HasStep():
		return result, nil
	case !goal.Drain && stopped:
	case !goal.Drain, err == nil: // An undrained cut that can't choose its nodes is made as plain EKS would make it.
		c.Op.Enter(state.Removing, c.Now)
		return send(c, request, goal.Drain), nil
	case !errors.Is(err, errStopped):
		c.Edits.AbandonCuts(c.Input, request, err)
	}
	return c.Enter(state.CleaningUp)
}

// send lowers the sizes as far as the nodes that are ready to go allow.
func send(c operation.Context, request *state.SizeCall, drained bool) decision.Result {
	partly := c.Removal.Partly()
	if kept := c.Removal.Plan.Target.Desired; partly != "" {
		request.Resize.Desired = &kept
		if request.After().Max < kept {
			request.Resize.Max = nil
		}
	}
	result := c.Edits.Send(c.Input, request, drained)
	c.Edits.Sending.Partly, c.Edits.Sending.Singles = partly, c.Removal.Singles()
	return result
}

// Abort implements operation.Strategy. There is nothing to undo but cordons and protection.
func (*ScaleIn) Abort(c operation.Context) (decision.Result, error) {
	if result := c.Removal.Finish(c.Input); result.HasStep() {
		return result, nil
	}
	return c.Enter(state.Done)
}

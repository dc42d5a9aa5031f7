package operation

import (
	"errors"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// held is the error of a change that a gate holds before its next batch.
type held struct{ why *condition.Condition }

func (h held) Error() string { return h.why.String() }

// Gate is for a strategy to call before each batch. It must return the error, and the operation is then parked.
func (c Context) Gate() error {
	if why := gate.Check(c.Request, gate.Continuing); why != nil {
		return held{why}
	}
	return nil
}

// handle moves an operation on after an error: a gate parks it, a failure undoes it, and a failed undo is deferred.
func (c Context) handle(err error) {
	switch hold, isHold := errors.AsType[held](err); {
	case isHold:
		c.Op.Enter(state.Held, c.Now)
		c.Tell(c.batchHeld(hold.why))
	case errors.Is(err, ErrBehindEKS):
		c.Op.Enter(state.Deferred, c.Now)
		c.Op.BehindEKS = true
		c.Conclude("Its extra nodes go once that has ended.")
	case c.Op.Phase.Undoing():
		c.Op.Enter(state.Deferred, c.Now)
		c.Conclude("")
		kind := condition.UndoPutOff
		if c.Op.ParkedIn == state.Reverting {
			kind = condition.UndoNotDrained
		}
		c.Tell(kind.With("error", phrase.Capital(err.Error()), "began", c.Op.Began.String()))
	default:
		c.fail(err)
	}
}

func (c Context) batchHeld(why *condition.Condition) *condition.Condition {
	held := condition.BatchHeld.With("to", c.Change.To, "from", c.Change.From, "why", why, "until", why.Until, "noEnd", why.Until.IsZero(),
		"replacement", c.Op.Replacement, "old", c.Group.Name, "undoable", c.Op.Replacement != "" && c.Change.Renews.IsZero())
	// A window that closes is routine, unless it leaves two groups to pay for.
	held.Routine = !why.Until.IsZero() && c.Op.Replacement == ""
	return held
}

// wake takes up a parked operation that has something to undo.
func (c Context) wake() {
	if c.Op.Phase.Parked() && (c.groupIsLeaving() || c.undoIsDue()) {
		c.Op.Enter(c.Op.ParkedIn, c.Now)
		c.Op.BehindEKS = false
	}
}

// groupIsLeaving reports whether someone is deleting one of a replacement's two groups.
func (c Context) groupIsLeaving() bool {
	newLeaving := c.Replacement.Leaving() && c.Op.ParkedIn != state.Aborting
	return c.Op.Replacement != "" && (c.Live().Leaving() || newLeaving)
}

func (c Context) undoIsDue() bool {
	if c.Op.BehindEKS {
		return c.Group.Status.Idle()
	}
	if c.Op.Phase == state.Deferred {
		return c.Now.Sub(c.Op.Since) >= state.UndoAgain
	}
	nothingToRenew := c.Change.Kind == change.Recycle && !c.Change.Renews.IsZero() && !c.ASG.HasNodes()
	if nothingToRenew || target.WhyWithdrawn(c.Request) != nil || c.overtaken() != nil {
		return true
	}
	// A held replacement has pods on the new nodes, so an alarm undoes it as soon as the group may be touched.
	mayUndo := c.Op.Replacement != "" && !c.Change.Emergency && c.Settings.UpdatesStopped() == "" && !c.Settings.DryRun
	return mayUndo && c.FiringAlarm() != ""
}

// Resume takes up a parked operation whose gates have opened. If it stays parked, the change says why.
func Resume(c Context) decision.Pending {
	c = c.inForce()
	pending := decision.Due(c.Change)
	if c.Op.Phase == state.Deferred {
		return pending.Held(condition.NotUndone.With().Till(c.Op.Since.Add(state.UndoAgain)))
	}
	if why := gate.Check(c.Request, gate.Continuing); why != nil {
		return pending.Held(why)
	}
	why := gate.Check(c.Request, gate.Resuming)
	switch {
	case why == nil:
		c.Ended(condition.CannotResume)
		ClaimSlot(c.Input)
		c.Op.Enter(c.Op.ParkedIn, c.Now)
	case !gate.WaitsForSlot(why):
		c.Tell(condition.CannotResume.With("to", c.Change.To, "why", why, "began", c.Op.Began.String()))
	}
	return pending.Held(why)
}

package operation

import (
	"errors"
	"fmt"

	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// NotUndone is the code of a change whose undo has been put off.
const NotUndone state.Code = "undo"

// held is the error of a change that a gate holds before its next batch.
type held struct{ *state.Reason }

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
		c.notifyHeld(hold.Reason)
	case c.Op.Phase.Undoing():
		c.Op.Enter(state.Deferred, c.Now)
		c.Conclude("")
		kind := notice.UpdateFailed
		if c.Op.ParkedIn == state.Reverting {
			kind = notice.DrainBlocked
		}
		c.NotifyOnce("undo", c.Op.Began.String(), c.Notice(kind,
			"%v. It is tried every hour. Until then the group takes size edits, and no update.", phrase.Capital(err.Error())))
	default:
		c.fail(err)
	}
}

func (c Context) notifyHeld(why *state.Reason) {
	rest := "It goes on by itself once it may."
	if !why.Until.IsZero() {
		rest = "It goes on after " + phrase.Clock(why.Until) + "."
	}
	if name := c.Op.Replacement; name != "" {
		rest += fmt.Sprintf(" Until then %s runs beside %s. To undo the replacement, ask for %s again.", name, c.Group.Name, c.Change.From)
	}
	n := c.Notice(notice.UpdateBlocked, "The update to %s stops before its next batch, because %v. %s", c.Change.To, why, rest)
	// A window that closes is routine, unless it leaves two groups to pay for.
	n.NeedsPerson = why.Until.IsZero() || c.Op.Replacement != ""
	c.Send(n)
}

// wake takes up a parked operation that has something to undo.
func (c Context) wake() {
	op := c.Op
	if !op.Phase.Parked() {
		return
	}
	wanted := op.Replacement != "" && (c.Live().Leaving() || c.Replacement.Leaving() && op.ParkedIn != state.Aborting)
	if op.Phase == state.Deferred {
		wanted = wanted || c.Now.Sub(op.Since) >= state.UndoAgain
	} else {
		// A held replacement has pods on the new nodes, so an alarm undoes it as soon as the group may be touched.
		mayUndo := op.Replacement != "" && !c.Change.Emergency && c.Settings.UpdatesStopped() == "" && !c.Settings.DryRun
		wanted = wanted || target.WhyWithdrawn(c.Request) != nil || mayUndo && c.FiringAlarm() != ""
	}
	if wanted {
		op.Enter(op.ParkedIn, c.Now)
	}
}

// Resume takes up a parked operation whose gates have opened. If it stays parked, the change says why.
func Resume(c Context) decision.Pending {
	c = c.inForce()
	pending := decision.Due(c.Change)
	if c.Op.Phase == state.Deferred {
		return pending.Held(state.Because(NotUndone, "its last try has yet to be undone").Till(c.Op.Since.Add(state.UndoAgain)))
	}
	if why := gate.Check(c.Request, gate.Continuing); why != nil {
		return pending.Held(why)
	}
	why := gate.Check(c.Request, gate.Resuming)
	switch {
	case why == nil:
		c.Outbox.Forget(resumeTopic)
		ClaimSlot(c.Input)
		c.Op.Enter(c.Op.ParkedIn, c.Now)
	case why.Code != gate.Concurrency:
		c.NotifyOnce(resumeTopic, c.Op.Began.String()+why.Message,
			c.Notice(notice.UpdateBlocked, "The update to %s can't go on: %v.", c.Change.To, why))
	}
	return pending.Held(why)
}

const resumeTopic = "resume"

// ClaimSlot takes one of the cluster's update slots, which a gate has found free.
func ClaimSlot(in decision.Input) { in.Shared.Slot = new(in.Facts.Slots().Claims) }

package operation

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/change"
	"github.com/nodetend/nodetend/internal/rules/decision"
	"github.com/nodetend/nodetend/internal/rules/policy"
	"github.com/nodetend/nodetend/internal/rules/target"
)

// UndoAgain spaces the tries at an undo that could not be finished.
const UndoAgain = time.Hour

// Driver runs operations. It maps each kind to a function that returns a new Strategy,
// given what the cluster says of the group's nodes, if it was asked.
type Driver map[change.Kind]func(group.Inspection) Strategy

// Advance takes an operation as far as it goes in one decision: until it has a step, is parked or is done.
func (d Driver) Advance(c Context) decision.Result {
	c = c.inForce()
	strategy := d[c.Op.Change.Kind](group.Inspection{})
	if err := json.Unmarshal(c.Op.Detail, strategy); err != nil {
		panic(fmt.Sprintf("operation: the state of a %s does not survive its own encoding: %v", c.Op.Change.Kind, err))
	}
	defer c.Op.Store(strategy)

	switch c.Answer.Caller {
	case decision.ForRaise:
		c.hearRaise(strategy)
	case decision.ForOperation:
		if err := strategy.Hear(c); err != nil {
			c.handle(err)
		}
	default:
	}
	c.wake()
	if result := c.serveEdits(strategy); result.HasStep() {
		return result
	}
	for c.Op.Phase != Done && !c.Op.Phase.Parked() {
		phase := c.Op.Phase
		result, err := c.step(strategy)
		if err != nil {
			c.handle(err)
		} else if result.HasStep() || c.Op.Phase == phase {
			return result
		}
	}
	return decision.Result{}
}

// inForce returns the context as the operation sees it.
func (c Context) inForce() Context {
	if c.Op.Safeguards == nil {
		c.Op.Safeguards = safeguardsOf(c.Settings)
	}
	c.Settings, c.Change = c.Op.Safeguards.Over(c.Settings), c.Op.Change
	return c
}

func (c Context) step(strategy Strategy) (decision.Result, error) {
	if c.Op.Phase.Undoing() {
		return strategy.Abort(c)
	}
	if why := c.interruption(); why != nil {
		return decision.Result{}, why
	}
	result, err := strategy.Advance(c)
	if err != nil || result.Call == nil || result.Call.Caller != decision.ForOperation {
		return result, err
	}
	// Until a node is touched, every call is a start, and passes every gate.
	if c.Op.Phase == Preparing {
		if target.WhyWithdrawn(c.Request) != nil || policy.Check(c.Request, policy.Choosing|policy.Starting|policy.Admitting) != nil {
			return decision.Result{}, ErrCancelled
		}
	}
	if (c.Op.Phase == Preparing || c.Op.Phase == Surging) && !c.Change.Emergency {
		result.Order.Expires = beforeClosing(c, result.Order.Expires)
	}
	return result, nil
}

// beforeClosing keeps an order from outliving the window. Windows and freezes change on the minute.
func beforeClosing(c Context, expires time.Time) time.Time {
	open := func(at time.Time) bool { return policy.Opening(c.Settings, at).Equal(at) }
	if open(expires) || !open(c.Now) {
		return expires
	}
	return expires.Truncate(time.Minute).Add(-time.Second)
}

// interruption says why the change must be undone, or returns nil.
func (c Context) interruption() *decision.Reason {
	switch {
	case !c.Op.ReplacesNodes() || c.Live().Leaving():
	case c.Op.Phase.interruptible():
		if why := target.WhyWithdrawn(c.Request); why != nil || c.Change.Emergency {
			return why
		}
		return c.AlarmTrouble()
	case c.Op.Phase == Updating && !c.Change.Backward && target.AsksBack(c.Input, c.Change, c.Op.Began):
		c.NotifyOnce("way-back", c.Change.Goal, c.Notice(notice.UpdateBlocked,
			"The way back waits, because EKS can't stop the update to %s. It starts when that ends.", c.Change.To))
	}
	return nil
}

// held is the error of a change that a gate holds before its next batch.
type held struct{ *decision.Reason }

// Gate is for a strategy to call before each batch. It must return the error, and the operation is then parked.
func (c Context) Gate() error {
	if why := policy.Check(c.Request, policy.Continuing); why != nil {
		return held{why}
	}
	return nil
}

// handle moves an operation on after an error: a gate parks it, a failure undoes it, and a failed undo is deferred.
func (c Context) handle(err error) {
	switch hold, isHold := errors.AsType[held](err); {
	case isHold:
		c.Op.Enter(Held, c.Now)
		c.notifyHeld(hold.Reason)
	case c.Op.Phase.Undoing():
		c.Op.Enter(Deferred, c.Now)
		c.Conclude("")
		kind := notice.UpdateFailed
		if c.Op.ParkedIn == Reverting {
			kind = notice.DrainBlocked
		}
		c.NotifyOnce("undo", c.Op.Began.String(), c.Notice(kind,
			"%v. It is tried every hour. Until then the group takes size edits, and no update.", prose.Capital(err.Error())))
	default:
		c.fail(err)
	}
}

func (c Context) notifyHeld(why *decision.Reason) {
	rest := "It goes on by itself once it may."
	if !why.Until.IsZero() {
		rest = "It goes on after " + prose.Clock(why.Until) + "."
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
	lostGroup := op.Replacement != "" && (c.Live().Leaving() || c.Replacement.Leaving())
	if lostGroup || op.Phase == Deferred && c.Now.Sub(op.Since) >= UndoAgain || op.Phase == Held && target.WhyWithdrawn(c.Request) != nil {
		op.Enter(op.ParkedIn, c.Now)
	}
}

// Resume takes up a parked operation whose gates have opened. If it stays parked, the change says why.
func Resume(c Context) change.Pending {
	c = c.inForce()
	pending := change.Due(c.Change)
	if c.Op.Phase == Deferred {
		return pending.Held(decision.Because("undo", "its last try has yet to be undone").Till(c.Op.Since.Add(UndoAgain)))
	}
	if pending = pending.Held(policy.Check(c.Request, policy.Continuing|policy.Resuming)); pending.Ready() {
		ClaimSlot(c.Input)
		c.Op.Enter(c.Op.ParkedIn, c.Now)
	}
	return pending
}

// ClaimSlot takes one of the cluster's update slots, which a gate has found free.
func ClaimSlot(in decision.Input) { in.Shared.Slot = new(in.Facts.Slots().Claims) }

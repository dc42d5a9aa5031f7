package operation

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/state"
)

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
	case state.ForRaise:
		c.takeRaise(strategy)
	case state.ForOperation:
		if err := strategy.TakeAnswer(c); err != nil {
			c.handle(err)
		}
	default:
	}
	if c.Op.Underway() && c.Op.Before != nil {
		c.Op.Extra.Observe(len(c.ASG.Members())+len(c.Replacement.ASG.Members())-c.Op.Sizes.Desired, c.Now)
	}
	c.wake()
	c.checkRollback()
	if result := c.serveEdits(strategy); result.HasStep() {
		return result
	}
	for c.Op.Phase != state.Done && !c.Op.Phase.Parked() {
		phase := c.Op.Phase
		result, err := c.step(strategy)
		if err != nil {
			c.handle(err)
		} else if result.HasStep() || c.Op.Phase == phase {
			return c.unlessEdited(result)
		}
	}
	return c.unlessEdited(decision.Result{})
}

// unlessEdited keeps an operation from resting while a raise may be a few seconds from being served.
func (c Context) unlessEdited(result decision.Result) decision.Result {
	if wait := c.AwaitQuiet(); !result.HasStep() && wait.HasStep() && c.Op.Phase != state.Done && c.Op.KeepsEdits() {
		return wait
	}
	return result
}

// inForce returns the context as the operation sees it.
func (c Context) inForce() Context {
	if c.Op.Safeguards == nil {
		c.Op.Safeguards = state.SafeguardsOf(c.Settings)
	}
	c.Settings, c.Change, c.Slot = c.Op.Safeguards.Over(c.Settings), c.Op.Change, c.Op.Slot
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
	if err != nil || result.Call == nil || result.Call.Caller != state.ForOperation {
		return result, err
	}
	// Until a node is touched, every call is a start, and passes every gate.
	if c.Op.Phase == state.Preparing {
		withdrawn := target.WhyWithdrawn(c.Request) != nil || target.NoLongerRecommended(c.Request)
		if withdrawn || gate.Check(c.Request, gate.Choosing|gate.Starting|gate.Admitting) != nil {
			return decision.Result{}, ErrCancelled
		}
	}
	if (c.Op.Phase == state.Preparing || c.Op.Phase == state.Surging) && !c.Change.Emergency {
		result.Order.Expires = beforeClosing(c, result.Order.Expires)
	}
	return result, nil
}

// beforeClosing keeps an order from outliving the window.
func beforeClosing(c Context, expires time.Time) time.Time {
	s, _ := c.Expediting()
	closes := s.Closes(c.Now, expires.Add(time.Second))
	if closes.Equal(c.Now) {
		return expires
	}
	return closes.Add(-time.Second)
}

// interruption says why the change must be undone, or returns nil.
func (c Context) interruption() *state.Reason {
	if !c.Op.ReplacesNodes() || c.Live().Leaving() || !c.Op.Phase.Interruptible() {
		return nil
	}
	if why := target.WhyWithdrawn(c.Request); why != nil || c.Change.Emergency {
		return why
	}
	if c.Op.Phase == state.Surging {
		if why := c.overtaken(); why != nil {
			return why
		}
	}
	alarm := c.FiringAlarm()
	if alarm == "" {
		return nil
	}
	// An undone change leaves no period on its release, from which a block could be found later.
	if c.Op.Phase == state.Draining {
		c.block(alarm)
	}
	return decision.Reason(c.AlarmTrouble())
}

// checkRollback gives notice if someone has asked for what the group had before, and the operation can't give way.
func (c Context) checkRollback() {
	waits := condition.RollbackAfterWork.With("goal", c.Change.Goal)
	switch phase := c.Op.Phase; {
	case phase == state.Updating || phase == state.Shrunk:
		waits = waits.And("updating", cmp.Or(c.Change.To, "another launch template"))
	case phase == state.Removing && c.Change.Kind == change.Replace:
		waits = waits.And("deleting", true)
	case phase == state.Deferred:
		waits = waits.And("undoing", c.Change.To)
	default:
		return
	}
	// Alarm After Update has said so of on-alarm's rollback, and there is none from a new Kubernetes version.
	news := c.History.Rollback == nil && c.Change.Kubernetes == ""
	if news && !c.Change.Backward && target.AsksBack(c.Request, c.Change, c.Op.Began) {
		c.Tell(waits)
	}
}

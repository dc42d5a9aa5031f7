package bluegreen

import (
	"errors"
	"fmt"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
)

// Abort implements operation.Strategy. It opens the old group again, and then drains and deletes the new one.
func (r *Replacement) Abort(c operation.Context) (decision.Result, error) {
	switch {
	case r.Given == group.Sizes{}:
		c.Conclude("")
		return c.Enter(state.Done)
	case c.Live().Leaving():
		if c.Replacement.Leaving() {
			c.Conclude("The old group has been deleted too.")
		}
		c.On(c.Replacement).Conclude(fmt.Sprintf("The old group has been deleted, so %s is left as it is.", c.Op.Replacement))
		if result := c.Removal.Finish(c.About(c.Replacement)); result.HasStep() || c.Group.ARN == "" {
			return orDone(c, result)
		}
		return decision.Wait(machine.WaitForUpdate, decision.PollSlow, "EKS is deleting %s", c.Group.Name), nil
	case c.Op.Phase == state.Aborting:
		return r.reopen(c)
	case c.Op.Phase == state.AwaitingRoom:
		// If the nodes do not come, the drain's own look for room decides.
		if c.ASG.Sizes.Desired > r.Old.Desired {
			if result, _ := c.AwaitReady(operation.Every); result.HasStep() {
				return result, nil
			}
		}
		return c.Enter(state.Reverting)
	}
	result, err := discard(c)
	if err != nil {
		c.Conclude("The old group carries on.")
		return result, fmt.Errorf("the new group %s can't be removed: %w. Clear the cause, or delete that group by hand", c.Op.Replacement, err)
	}
	return result, nil
}

func orDone(c operation.Context, result decision.Result) (decision.Result, error) {
	if result.HasStep() {
		return result, nil
	}
	return c.Enter(state.Done)
}

// reopen uncordons the old group, and gives it back its max and whatever nodes the new one has gained.
func (r *Replacement) reopen(c operation.Context) (decision.Result, error) {
	if result := c.Removal.Finish(c.Input); result.HasStep() {
		return result, nil
	}
	if c.Group.Status == group.Updating {
		return decision.Wait(machine.WaitForUpdate, decision.PollMedium, "the old group gets its max back once EKS has finished with it"), nil
	}
	r.adoptWrites(c)
	live, to := c.ASG.Sizes, c.Op.Sizes
	to.Desired = live.Desired
	if !c.Replacement.Leaving() {
		to.Desired = max(live.Desired, min(c.Replacement.ASG.Sizes.Desired, to.Max))
	}
	to = valid(to)
	if to == live || c.ASG.Name == "" {
		return c.Enter(state.AwaitingRoom)
	}
	return c.Resize(state.ForOperation, machine.Repair, to, "the old group stays, and goes from %v to %v", live, to), nil
}

// discard drains and deletes the new group.
func discard(c operation.Context) (decision.Result, error) {
	name := c.Op.Replacement
	switch status := c.Replacement.Nodegroup.Status; {
	case status == group.DeleteFailed:
		return decision.Result{}, errors.New("EKS could not delete it")
	case c.Replacement.Leaving() || c.Op.Phase == state.Discarding:
		if c.Removal.For == state.ForUndo {
			// The cordons go with their nodes, unless no round got through to lift those on the old group.
			*c.Removal.Removal = state.Removal{Cordoned: c.Removal.Cordoned && c.Removal.Drain.Stage != state.Evicting}
		}
		c.Conclude(fmt.Sprintf("The old group carries on, and %s is deleted.", name))
		if c.Replacement.Nodegroup.ARN == "" {
			return c.Enter(state.Done)
		}
		return decision.Wait(machine.WaitForUpdate, decision.PollSlow, "EKS is deleting %s", name), nil
	case status == group.Creating || status == group.Updating:
		return decision.Wait(machine.WaitForUpdate, decision.PollSlow, "%s can't be removed while it is %s", name, status), nil
	}
	c = c.On(c.Replacement)
	if result, err := c.Removal.Prepare(c.Input, removal.Goal{For: state.ForUndo, Drain: true}); result.HasStep() || err != nil {
		return result, err
	}
	return remove(c, "the replacement is being undone"), nil
}

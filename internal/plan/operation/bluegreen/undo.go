package bluegreen

import (
	"fmt"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/state"
)

// Abort implements operation.Strategy. It opens the old group again, and then empties the new one.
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
	}
	if result := r.source(c).closeNew(c); result.HasStep() {
		return result, nil
	}
	if c.Op.Phase == state.AwaitingRoom {
		// If the nodes do not come, the drain's own look for room decides.
		if c.ASG.Sizes.Desired > r.Old.Desired {
			if result, _ := c.AwaitReady(operation.Every); result.HasStep() {
				return result, nil
			}
		}
		return c.Enter(state.Reverting)
	}
	return r.source(c).discardNew(c)
}

func orDone(c operation.Context, result decision.Result) (decision.Result, error) {
	if result.HasStep() {
		return result, nil
	}
	return c.Enter(state.Done)
}

// reopen uncordons the old group, and gives it back its max and whatever nodes the new one has gained.
func (r *Replacement) reopen(c operation.Context) (decision.Result, error) {
	if result := r.source(c).uncordonOld(c); result.HasStep() {
		return result, nil
	}
	if c.Group.Status == group.Updating {
		return decision.Wait(machine.WaitForUpdate, decision.PollMedium, "the old group gets its max back once EKS has finished with it"), nil
	}
	r.adoptWrites(c)
	live, to := c.ASG.Sizes, c.Op.Sizes
	to.Desired = live.Desired
	if !c.Replacement.Leaving() {
		to.Desired = max(live.Desired, min(c.Replacement.ASG.Sizes.Desired-r.Spare, to.Max))
	}
	to = r.source(c).oldSizes(c, valid(to))
	if to == live || c.ASG.Name == "" {
		return c.Enter(state.AwaitingRoom)
	}
	return c.Resize(state.ForOperation, machine.Repair, to, "the old group stays, and goes from %v to %v", live, to), nil
}

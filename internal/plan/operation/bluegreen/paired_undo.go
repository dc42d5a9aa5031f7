package bluegreen

import (
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
)

// This file turns a switch round.

func (paired) uncordonOld(c operation.Context) decision.Result {
	// The other removal is that of the spare nodes.
	if result := c.Removal.Finish(c.About(c.Replacement)); result.HasStep() {
		return result
	}
	return keeper(c).Remover().Finish(c.Input)
}

func (s paired) oldSizes(c operation.Context, to group.Sizes) group.Sizes {
	if c.Replacement.Leaving() || c.Replacement.ASG.Name == "" {
		to.Desired = max(to.Desired, c.Op.Sizes.Desired) // The old half has been giving up its nodes.
	}
	return s.withFloor(to, c.ASG)
}

func (paired) closeNew(c operation.Context) decision.Result {
	return handOver(c, c.Replacement, c.Live())
}

// discardNew is the same switch the other way. Nodes that can't go are left to the standby's keeper, which tries again.
func (s paired) discardNew(c operation.Context) (decision.Result, error) {
	if half := c.On(c.Replacement); c.Op.Phase == state.Reverting && !c.Replacement.Leaving() && half.ASG.Name != "" {
		if half.Group.Status == group.Updating {
			return decision.Wait(machine.WaitForEKS, decision.PollMedium, "EKS is applying someone else's change to %s", half.Group.Name), nil
		}
		result, err := keeper(c).Remover().Empty(half.Input, removal.Goal{For: state.ForUndo})
		if result.HasStep() {
			return result, nil
		}
		keeper(c).Leave(half.Input, err)
		return c.Enter(state.Discarding)
	}
	if result := s.dropFloor(c); result.HasStep() {
		return result, nil
	}
	c.Conclude(describe(c, c.Live(), c.Replacement))
	if c.Settings.RollsBack(c.Change.Release) && len(c.Replacement.ASG.Members()) == 0 {
		c.TellRolledBack(c.Group.Release, c.Change.Release)
	}
	return c.Enter(state.Done)
}

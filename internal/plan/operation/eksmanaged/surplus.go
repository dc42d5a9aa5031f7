package eksmanaged

import (
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/rollout/pace"
	"github.com/nodetend/nodetend/internal/state"
)

// This file sees to the surplus nodes themselves, whether the shrink or EKS lowers desired.

// holdSurplus protects every node from EKS's scale-down, which pays no heed to budgets, until the surplus has been drained.
func (u *Update) holdSurplus(c operation.Context) decision.Result {
	if !c.Settings.Drain || c.Settings.DryRun || c.Removal.Active() || c.Group.UpdateConfig.Minimal || handsOff(c) != "" {
		return decision.Result{}
	}
	members := group.IDs(c.ASG.Members())
	hasSurplus := u.Count.SawOld && staying(c.ASG) == 0
	if c.Op.Before != nil {
		hasSurplus = lastOldNodeLeaving(c) && len(members) > c.Op.Before.Sizes.Desired
	}
	if !hasSurplus {
		return decision.Result{}
	}
	return c.Removal.Protect(c.Input, members)
}

// ownBatch is the group's own max-unavailable, which a fast update sets aside, for a number of nodes.
func ownBatch(c operation.Context, nodes int) int {
	config := c.Group.UpdateConfig
	if left := c.Leftover.Unavailable; left != nil {
		config.Unavailable = left.Own
	}
	return pace.Config(c.Settings, config).Unavailable.Of(nodes)
}

// prepareSurplus reports whether desired can be lowered now: only the chosen nodes would go, and they are empty if they have to be.
func (u *Update) prepareSurplus(c operation.Context, target group.Sizes) (decision.Result, bool) {
	u.Shrink.Unmet = state.Because(Unsettled, "EKS ended the update before the chosen nodes were ready to go")
	goal := removal.Goal{
		For: state.ForSurplus, Target: target, Drain: c.Settings.Drain, Home: c.ASG.Occupied(), Counted: u.Workloads, Partial: true,
	}
	if c.Op.Before != nil {
		goal.Home = c.Op.Before.Zones
	}
	if !goal.Drain {
		h := u.history(c)
		goal.AtOnce, goal.Empty, goal.Moved = ownBatch(c, target.Desired), h.launchedLast(), h.lastDrained()
	}
	chosen := c.Removal.Plan.Remove
	result, err := c.Removal.Prepare(c.Input, goal)
	u.Shrink.Chosen = max(u.Shrink.Chosen, len(c.Removal.Plan.Remove))
	dropped := slices.DeleteFunc(slices.Clone(chosen), func(id string) bool { return slices.Contains(c.Removal.Plan.Remove, id) })
	u.Shrink.Gone += len(dropped) - len(c.ASG.MembersAmong(dropped))
	switch {
	case err == nil:
		return result, !result.HasStep()
	case c.Settings.Drain:
		u.Shrink.State = state.ShrinkBlocked
		c.Tell(condition.SurplusStays.With("why", err))
	default:
		u.skip(c, err)
	}
	return c.Removal.Stop(c.Input), false
}

// drainSurplus drains the nodes that only our protection still keeps once the update has ended, whatever kept them from a shrink.
// It leaves the shrink Blocked if they must stay.
func (u *Update) drainSurplus(c operation.Context) decision.Result {
	shrunk := u.Shrink.State == state.ShrinkWritten && !c.Removal.Preparing(state.ForSurplus)
	if !c.Settings.Drain || shrunk || u.Shrink.State == state.ShrinkBlocked {
		return decision.Result{}
	}
	begun := c.Removal.Active() && surge(c) == 0
	if !begun && !c.Removal.Retains(c.Input) {
		return decision.Result{}
	}
	why := cannotRemove(c)
	if c.Settings.DryRun {
		why = "this is a dry run"
	}
	if why != "" {
		u.Shrink.State = state.ShrinkBlocked
		c.Tell(condition.SurplusStays.With("why", why))
		return decision.Result{}
	}
	live := c.ASG.Sizes
	result, ready := u.prepareSurplus(c, live)
	if ready {
		u.written(c, live, live)
	}
	return result
}

package eksmanaged

import (
	"cmp"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// stillFor covers the minute for which Cluster Autoscaler trusts its cached sizes.
const stillFor = 2 * time.Minute

// The codes of the reasons not to shrink. The first three hold in the ordinary course of an update.
const (
	NotBegun  state.Code = "not-begun"
	OldListed state.Code = "old-listed"
	NoSurge   state.Code = "no-surge"
	Unsettled state.Code = "unsettled"
	RuledOut  state.Code = "ruled-out"
)

// covered reports whether the shrink setting covers this update.
func covered(c operation.Context) bool {
	if c.Settings.Shrink == settings.ShrinkOwn {
		return c.Op.Ours
	}
	return c.Settings.Shrink == settings.ShrinkOn
}

func (u *Update) mayShrink(c operation.Context) bool {
	return u.Shrink.State == state.ShrinkPending && covered(c)
}

// ruledOut gives the first condition that forbids a shrink whatever EKS does next, or nil.
func ruledOut(c operation.Context) *state.Reason {
	config := c.Group.UpdateConfig
	because := func(format string, args ...any) *state.Reason { return state.Because(RuledOut, format, args...) }
	switch {
	case config.Minimal:
		return because("a MINIMAL update has no surplus")
	case c.Op.Before == nil:
		return because("the sizes from before the update are not known")
	case c.Op.Before.Sizes.Desired == 0:
		return because("the group was empty")
	case c.ASG.Template == c.Op.Before.Template:
		return state.Because(NotBegun, "the Auto Scaling group's launch template version is still the one from before the update")
	case staying(c.ASG) > 0:
		return oldListed()
	case surge(c) > config.SurgeCeiling(c.ASG):
		return because("max is %d above its value from before the update, and EKS adds at most %d", surge(c), config.SurgeCeiling(c.ASG))
	case cannotRemove(c) != "":
		return because("%s", cannotRemove(c))
	case c.Facts.ShrinkDisabled() != nil:
		return because("EKS moved the sizes after the shrink of %v, so shrink is treated as after-update until `nodetend unblock --shrink`",
			c.Facts.ShrinkDisabled().Group)
	case c.Settings.Drain:
		return nil // The surplus goes in any case, and a drain is gentler than EKS's scale-down.
	case c.Change.Emergency:
		return nil // The alarm that led to a rollback may take a while to clear.
	}
	return decision.Reason(c.AlarmTrouble())
}

// handsOff says why nodetend may only watch this update, or is "".
func handsOff(c operation.Context) string {
	switch {
	case c.ASG.Operator != "":
		return "only " + c.ASG.Operator + " may change the Auto Scaling group"
	case !c.Op.Ours:
		return c.Settings.UpdatesStopped()
	}
	return ""
}

func cannotRemove(c operation.Context) string { return cmp.Or(handsOff(c), c.Settings.CannotRemove()) }

func oldListed() *state.Reason {
	return state.Because(OldListed, "an old instance was listed at every check")
}

// unsettled gives the first condition that a few more decisions should see pass, or nil.
func (u *Update) unsettled(c operation.Context) *state.Reason {
	members, desired, still := len(c.ASG.Members()), c.ASG.Sizes.Desired, u.Count.RoseAt.Add(stillFor)
	switch {
	case len(c.ASG.Outdated()) > 0:
		return oldListed()
	case surge(c) == 0 && !c.Removal.Retains(c.Input) && !c.Removal.Active():
		return state.Because(NoSurge, "max is not above its value from before the update")
	case c.ASG.Pending() > 0:
		return state.Because(Unsettled, "a new instance is pending")
	case members < desired, members > desired && !c.Removal.Retains(c.Input) && !c.Removal.Active():
		return state.Because(Unsettled, "the group has %s and desired is %d", phrase.Count(members, "instance"), desired)
	case c.Now.Before(still):
		return state.Because(Unsettled, "max or desired rose less than %s before", phrase.Span(stillFor)).Till(still)
	}
	return nil
}

// target is where the shrink goes. The autoscaler keeps what it added, and so do edits.
func (u *Update) target(c operation.Context) group.Sizes {
	live := c.ASG.Sizes
	// The history may not show the autoscaler's last raise yet, and the sizes do.
	kept := max(u.Count.High-u.Count.GivenBack, u.Count.Asked, live.Desired-surge(c))
	desired := min(live.Desired, max(live.Min, min(kept, u.Count.High)))
	return group.Sizes{Min: live.Min, Desired: desired, Max: min(live.Max, max(c.Op.Sizes.Max, desired))}
}

// shrink decides about the surplus of an update that is running. Our protection stays on until the update has ended.
func (u *Update) shrink(c operation.Context) decision.Result {
	if result := u.holdSurplus(c); result.HasStep() {
		return result
	}
	if !u.mayShrink(c) {
		return c.Removal.Stop(c.Input)
	}
	if why := ruledOut(c); why != nil {
		u.Shrink.Unmet = why
		return c.Removal.Stop(c.Input)
	}
	u.recount(c)
	target, members := u.target(c), group.IDs(c.ASG.Members())
	if why := u.unsettled(c); why != nil && c.Removal.Overdue(c.Input) == nil {
		// That EKS has stepped all the way down is no news beside what held the shrink meanwhile.
		if last := u.Shrink.Unmet; why.Code != NoSurge || last == nil || last.Code == NotBegun || last.Code == OldListed {
			u.Shrink.Unmet = why
		}
		return decision.Result{}
	}

	live := c.ASG.Sizes
	switch {
	case u.Shrink.Chosen == 0 && len(members) <= min(target.Desired, c.Op.Before.Sizes.Desired):
		u.Shrink.State = state.ShrinkSkipped
		c.Tell(condition.NoSurplus.With("nodes", phrase.Count(len(members), "node")))
		return c.Removal.Stop(c.Input)
	case c.Settings.DryRun:
		u.Shrink.State = state.ShrinkSkipped
		c.Tell(condition.DryRunShrink.With("before", live, "after", target))
		return c.Removal.Stop(c.Input)
	}
	if result, ready := u.prepareSurplus(c, target); !ready {
		return result
	}
	if c.Removal.Partly() != "" {
		target = c.Removal.Plan.Target
	}
	if target == live {
		u.written(c, live, target)
		return decision.Result{}
	}
	effect := "so " + phrase.Count(len(c.Removal.Plan.Remove), "surplus node") + " can go"
	if len(c.Removal.Plan.Remove) == 0 {
		effect = "and the group wants every node, so only max comes down"
	}
	order := machine.Order{Sizes: &live, MembersHash: c.ASG.MembersHash(), Resize: group.Resize{Desired: &target.Desired, Max: &target.Max}}
	return c.Act(state.ForOperation, machine.Shrink, order, "the last old node is gone, %s: %v to %v", effect, live, target)
}

func (u *Update) skip(c operation.Context, why error) {
	u.Shrink.State = state.ShrinkSkipped
	c.Tell(condition.ShrinkSkipped.With("why", why))
}

func (u *Update) takeShrink(c operation.Context) {
	if err := c.Refusal("the Auto Scaling group", "shrink"); err != nil {
		u.skip(c, err)
	} else if c.Answer.Status == decision.Applied {
		u.written(c, c.Answer.Before, c.Answer.After())
	}
}

func (u *Update) written(c operation.Context, before, target group.Sizes) {
	u.Shrink.State, u.Shrink.Before, u.Shrink.Target, c.Removal.Lowered = state.ShrinkWritten, before, target, c.Now
	if c.Op.Phase == state.Updating {
		c.Op.Enter(state.Shrunk, c.Now)
	}
	removed := len(c.Removal.Plan.Remove)
	if before == target || removed == 0 {
		removed += u.Shrink.Gone
	}
	if removed == 0 {
		c.Tell(condition.NoSurplus.With("wanted", target.Desired))
		return
	}
	told := condition.SurplusRemoved.With("drained", c.Removal.Drain != nil, "undrained", c.Removal.Drain == nil).
		And("singles", c.Removal.Singles())
	if pacing := c.Removal.Pacing; pacing != nil && removed > pacing.Nodes {
		told = condition.SurplusPaced.With("batch", pacing.Nodes, "gap", removal.BatchGap)
	}
	if before != target {
		told = told.And("before", before, "after", target)
	}
	c.Tell(told.And("nodes", phrase.Count(removed, "surplus node")))
	if why := c.Removal.Partly(); why != "" {
		u.Shrink.Partly = true
		c.Tell(condition.SurplusPartlyStays.With("why", why))
	}
}

package eksmanaged

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/moment"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// owed is the desired that the group must have: the shrink's target or what an edit asked for, less what an autoscaler has given up.
func (u *Update) owed(c operation.Context) int {
	live, n, owed := c.ASG.Sizes, u.Count, 0
	if target := u.Shrink.Target; u.Shrink.State == state.ShrinkWritten {
		// An autoscaler terminates the node that it gives up. So EKS took any node that stays
		// and that desired no longer covers, and whatever came off max.
		taken := max(len(c.ASG.MembersAmong(c.Removal.Plan.Keep)), live.Desired+max(0, target.Max-live.Max))
		owed = min(taken, target.Desired)
	}
	if n.Asked <= max(owed, live.Desired) {
		return owed
	}
	asked := n.Asked
	// Once the old nodes are gone, EKS terminates no node by its id.
	if !n.ReplacedAt.IsZero() {
		since := moment.Latest(n.ReplacedAt, n.Raises[len(n.Raises)-1].At)
		for _, change := range c.SizeChanges(since) {
			if change.Call != group.UpdateGroup && change.To.Desired < change.From {
				asked -= change.From - change.To.Desired
			}
		}
	}
	return max(owed, asked)
}

// watchMax switches the shrink off everywhere if EKS moves max after it.
func (u *Update) watchMax(c operation.Context) {
	s, live := &u.Shrink, c.ASG.Sizes
	if s.State != state.ShrinkWritten || u.Theirs.Max != nil || c.Op.Before == nil {
		return
	}
	above := live.Max > s.Target.Max && live != s.Before
	staysAbove := above && s.MaxAbove
	moved := staysAbove || live.Max < c.Op.Before.Sizes.Max
	s.MaxAbove = above
	if moved && !s.Disturbed && s.Before != s.Target {
		s.Disturbed, c.Shared.ShrinkDisabled = true, &state.ShrinkDisabled{Group: c.Ref, At: c.Now}
		c.Tell(condition.ShrinkDisturbed.With("target", s.Target, "sizes", live))
	}
}

// repairDuringUpdate undoes what EKS's scale-down takes beyond its own surplus.
func (u *Update) repairDuringUpdate(c operation.Context) decision.Result {
	raised, live := len(u.Count.Raises) > 0, c.ASG.Sizes
	u.watchMax(c)
	raiseAtRisk := raised && lastOldNodeLeaving(c)
	atRisk := u.Shrink.State == state.ShrinkWritten || raiseAtRisk
	if u.Shrink.RepairRefused || !atRisk {
		return decision.Result{}
	}
	if u.Count.Asked > live.Min && live.Desired <= u.Count.Asked {
		members := group.IDs(c.ASG.Members())
		// A chosen node that has been let go must not be protected again before the ASG has taken it.
		if u.Shrink.State == state.ShrinkWritten && len(members) > live.Desired {
			members = slices.DeleteFunc(members, func(id string) bool { return slices.Contains(c.Removal.Plan.Remove, id) })
		}
		if result := c.Removal.Protect(c.Input, members); result.HasStep() {
			return result
		}
	}

	to, step, owed, baseline := live, machine.Repair, u.owed(c), c.Op.Before.Sizes.Max
	// Max goes no higher than the baseline's, since EKS would go on stepping down from anything more.
	to.Max = max(live.Max, baseline)
	switch {
	case raised && owed > to.Max:
		to.Max = max(c.Op.Sizes.Max, owed)
	case raised && owed > live.Desired && to == live:
		// EKS ends its scale-down when it sees an autoscaler's call, and so leaves the raise alone.
		// https://docs.aws.amazon.com/eks/latest/userguide/managed-node-update-behavior.html
		to.Desired, step = owed, machine.AddNodes
	case raised && owed <= live.Desired && !u.Shrink.MaxLowered && live.Max < c.Op.Sizes.Max && live.Max > max(baseline, live.Desired):
		to.Max = max(baseline, live.Desired)
		return c.Resize(state.ForOperation, step, to, "EKS is stepping a raised max down to its own, so max waits there until the update ends")
	default:
		to.Desired = max(live.Desired, min(owed, to.Max))
	}
	if to == live {
		return decision.Result{}
	}
	return c.Resize(state.ForOperation, step, to, "EKS took the group to %v, below what it must have", live)
}

func (u *Update) takeRepair(c operation.Context) {
	before, after := c.Answer.Before, c.Answer.After()
	if err := c.Refusal("AWS", fmt.Sprintf("put the sizes right, from %v to %v", before, after)); err != nil {
		u.Shrink.RepairRefused = true
		c.Tell(condition.RepairRefused.With("error", err))
	} else if c.Answer.Status == decision.Applied && running(c) && after.Max < before.Max {
		u.Shrink.MaxLowered, u.Shrink.Target.Max = true, after.Max
	} else if c.Answer.Status == decision.Applied && c.Answer.Resize.Max != nil {
		u.Shrink.Target.Max = max(u.Shrink.Target.Max, after.Max)
	}
}

// repairAfterUpdate puts right what a finished update has left, and returns its failure.
func (u *Update) repairAfterUpdate(c operation.Context) (decision.Result, error) {
	update := c.Facts.Update(c.Group.Name, u.Running.ID)
	next, wait := c.Updates.Find(c.Input, func(other group.Update) bool {
		if r := other.Resize; !other.Version && other.Failure == "" && other.Created.After(update.Created) {
			u.Theirs = group.Resize{Min: cmp.Or(r.Min, u.Theirs.Min), Desired: cmp.Or(r.Desired, u.Theirs.Desired), Max: cmp.Or(r.Max, u.Theirs.Max)}
		}
		return other.Running
	})
	switch {
	case wait.HasStep():
		return wait, nil
	case next.ID != "" && !next.Version:
		return decision.Wait(machine.WaitForEKS, decision.PollFast, "EKS is applying someone else's change"), nil
	}
	// If another version update has begun, the sizes are its own.
	superseded := next.ID != ""
	if result := u.restoreSizes(c, superseded); result.HasStep() {
		return result, nil
	}
	if !superseded && c.Op.Before != nil {
		u.Left = u.noteLeftovers(c, update.Failure != "")
	}
	if update.Failure != "" {
		u.notePartial(c, state.Code(update.FailureCode))
		u.Left = phrase.Sentences(u.Left, advice[state.Code(update.FailureCode)])
		return decision.Result{}, state.Because(state.Code(update.FailureCode), "%s", update.Failure)
	}
	if u.mayShrink(c) {
		u.skip(c, u.whyUnshrunk(c))
	}
	return c.Enter(state.CleaningUp)
}

var advice = map[state.Code]string{
	state.PodEvictionFailure: "Look for a PodDisruptionBudget that allows no eviction, a pod under two budgets, " +
		"or one that tolerates every taint.",
	state.NodeCreationFailure: "Check the EC2 quotas, each zone's capacity and the nodes' user data.",
}

func (u *Update) whyUnshrunk(c operation.Context) error {
	switch unmet := u.Shrink.Unmet; {
	case unmet == nil:
		return errors.New("the update ended before nodetend looked at it")
	case unmet.Code == OldListed && surge(c) > 0 && c.ASG.Sizes.Desired-surge(c) > u.Count.High:
		return errors.New("desired rose as the last old node went, and EKS ended the update at once")
	default:
		return unmet
	}
}

// restoreSizes raises the sizes to what the group must have, and drains what is left of the surplus.
func (u *Update) restoreSizes(c operation.Context, superseded bool) decision.Result {
	live := c.ASG.Sizes
	to := live
	if !superseded {
		u.watchMax(c)
		to = u.owedSizes(c)
	}
	// Lifting our protection now would let the ASG take nodes that nobody has drained.
	kept := u.keepsSurplus()
	if kept && c.Settings.Drain && c.Removal.Retains(c.Input) {
		nodes := len(c.ASG.Members())
		if u.Shrink.Partly {
			nodes -= len(c.ASG.MembersAmong(c.Removal.Plan.Remove))
		}
		to.Desired, to.Max = max(to.Desired, nodes), max(to.Max, nodes)
	}
	to = keepTheirs(to, live, u.Theirs)
	if to != live && !u.Shrink.RepairRefused {
		return c.Resize(state.ForOperation, machine.Repair, to, "EKS left the group at %v, below what it must have", live)
	}
	result := u.drainSurplus(c)
	if !result.HasStep() && !kept && u.keepsSurplus() {
		return u.restoreSizes(c, superseded)
	}
	return result
}

// keepsSurplus reports whether surplus nodes stay because they could not be drained.
func (u *Update) keepsSurplus() bool { return u.Shrink.State == state.ShrinkBlocked || u.Shrink.Partly }

// owedSizes are the live ones, with all that EKS has taken of the shrink's target and of what edits asked for.
func (u *Update) owedSizes(c operation.Context) group.Sizes {
	to := c.ASG.Sizes
	if c.Op.Before == nil {
		to.Max = max(to.Max, u.Count.AskedMax)
		to.Desired = max(to.Desired, min(u.Count.Asked, to.Max))
		return to
	}
	if len(u.Count.Raises) > 0 {
		to.Min, to.Max = max(to.Min, c.Op.Sizes.Min), max(to.Max, c.Op.Sizes.Max)
	}
	to.Max = max(to.Max, u.Shrink.Target.Max)
	to.Desired = max(to.Desired, min(u.owed(c), to.Max), to.Min)
	return to
}

// keepTheirs takes back the part of a repair that would undo someone's write.
func keepTheirs(to, live group.Sizes, theirs group.Resize) group.Sizes {
	if theirs.Min != nil {
		to.Min = live.Min
	}
	if theirs.Max != nil {
		to.Max = live.Max
	}
	if theirs.Desired != nil {
		to.Desired = live.Desired
	}
	to.Desired = min(to.Desired, to.Max)
	to.Min = min(to.Min, to.Desired)
	return to
}

// noteLeftovers records the surge that is still in the group's sizes, and returns a sentence on it, if it is news.
func (u *Update) noteLeftovers(c operation.Context, failed bool) string {
	live, extra, wanted, earlier := c.ASG.Sizes, surge(c), max(u.Count.High, c.Op.Before.Sizes.Desired), c.Leftover.Max
	if (failed || u.keepsSurplus()) && u.Theirs.Desired == nil && !c.Group.UpdateConfig.Minimal {
		c.Leftover.KeepNodes(c.Input, wanted)
	}
	if extra == 0 && earlier != nil && earlier.Raised == live.Max {
		return fmt.Sprintf("The group is %v, which includes what an earlier update left; max was %d before that.", live, earlier.Before)
	}
	// With a percentage, the surge was cut to a size that the group may no longer have.
	peak := c.ASG
	peak.Sizes.Desired = max(live.Desired, wanted+extra)
	if extra == 0 || extra > c.Group.UpdateConfig.SurgeCeiling(peak) || u.Theirs.Max != nil {
		return ""
	}

	left := &state.LeftoverMax{ASG: c.ASG.Name, Before: c.Op.Sizes.Max, Raised: live.Max}
	if earlier != nil && earlier.Raised == left.Before {
		left.Before, left.Follows = earlier.Before, earlier.Follows && !failed
	}
	c.Leftover.Max = left
	sentence := fmt.Sprintf("EKS left the group at %v; it was %v.", live, c.Op.Before.Sizes)
	switch {
	case c.Settings.Shrink == settings.ShrinkOff:
		return sentence
	case u.Shrink.State == state.ShrinkWritten && !u.Shrink.Disturbed:
		left.Fits = new(left.Before)
		return "" // The shrink kept this max, for nodes that an autoscaler wants.
	case failed:
		left.Fits = new(min(left.Before, wanted)) // The surplus may hold pods that can't move. They keep their headroom.
	default:
		left.Fits = new(left.Before)
	}
	return fmt.Sprintf("%s No node is removed, and max goes back to %d once desired is %d or less.", sentence, left.Before, *left.Fits)
}

// notePartial remembers the failed update's nodes, which EKS's label does not show.
func (u *Update) notePartial(c operation.Context, code state.Code) {
	earlier := c.History.Partial
	failedRollback := c.Change.Backward && earlier != nil
	if u.Launched == (group.Template{}) || c.Change.To == "" || failedRollback {
		return
	}
	partial := &state.Partial{
		Change: c.Op.Change, Began: c.Op.Began, ASG: c.ASG.Name, Templates: []group.Template{u.Launched}, Theirs: !c.Op.Ours,
		Unjoined: code == state.NodeCreationFailure,
	}
	if earlier.In(c.ASG) {
		partial.Unjoined = partial.Unjoined && (earlier.Unjoined || len(earlier.Nodes(c.ASG)) == 0)
		partial.Templates = slices.Concat(earlier.Templates, partial.Templates)
	}
	c.History.Partial = nil
	if partial.In(c.ASG) {
		c.History.Partial = partial
	}
}

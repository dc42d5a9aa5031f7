package surplus

import (
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// Write is the shrink's one call, stored before it is made.
type Write struct {
	Token  string      `json:"token"`
	Before group.Sizes `json:"before"`
	Landed bool        `json:"landed,omitempty"`
	// Disturbed is set when EKS has been seen to move max after the call.
	Disturbed bool `json:"disturbed,omitempty"`
	// Raised is set when the last look found max above the target, which a stale read also would.
	Raised bool `json:"raised,omitempty"`
}

// Shrink decides about the surplus of an update that is running. asked is the
// number of nodes that waiting edits want.
func (w *Watch) Shrink(t *turn.Turn, r *removal.State, asked int) turn.Move {
	if w.confirm(t, r); w.Write != nil {
		return w.repair(t, r, w.Baseline.Sizes.Max)
	}
	if !w.shrinks(t.Settings) || w.GaveUp {
		w.Unmet = "shrink does not cover this update"
		return r.Finish(t)
	}
	if why := w.forbidden(t); why != "" {
		// That EKS has stepped all the way down is no news beside what held the shrink meanwhile.
		if why != noSurge || w.Unmet == "" || w.Unmet == oldNodesListed || w.Unmet == templateUnchanged {
			w.Unmet = why
		}
		return r.Finish(t)
	}
	if w.Unmet = w.unsettled(t); w.Unmet != "" && r.Overdue(t) == nil {
		return turn.Move{}
	}

	live := t.ASG.Sizes
	target := w.target(live, asked)
	if t.Settings.DryRun {
		w.GaveUp = true
		t.Tell(notice.DryRun, "The shrink would take the group from %v to %v in one step.", live, target)
		return r.Finish(t)
	}
	w.Unmet = "EKS ended the update before the chosen nodes were ready to go"
	move, err := r.Prepare(t, removal.Goal{For: removal.Surplus, Target: target, Drain: t.Settings.Drain, Home: w.Baseline.Zones})
	if err != nil {
		if r.Drains {
			t.Tell(notice.DrainBlocked, "The surplus was not drained: %v. Our cordons are lifted, and nodetend removes no node.", err)
		}
		w.giveUp(t, err.Error())
		return r.Finish(t)
	}
	if move.Chosen() {
		return move
	}
	if target == live {
		w.Write = &Write{Before: live}
		w.landed(t, r)
		return turn.Move{}
	}
	effect := "so " + prose.Count(len(r.Plan.Remove), "surplus node") + " can go at once"
	if len(r.Plan.Remove) == 0 {
		effect = "and the group wants every node, so only max comes down"
	}
	move = t.Act(machine.Shrink,
		machine.Order{Sizes: &live, MembersHash: t.ASG.MembersHash(), Resize: group.Resize{Desired: &target.Desired, Max: &target.Max}},
		"the last old node is gone, %s: %v to %v", effect, live, target)
	w.Write = &Write{Token: move.Order.Token, Before: live}
	return move
}

func (w *Watch) giveUp(t *turn.Turn, why string) {
	w.GaveUp = true
	t.Tell(notice.ShrinkSkipped, "There is no shrink, and EKS finishes in its own way: %s.", why)
}

// confirm finds out whether the shrink's call went through, and forgets it if not.
// With no answer from the step, the ASG shows it: max is the target's, or, if EKS
// has moved max again, every chosen node has left.
func (w *Watch) confirm(t *turn.Turn, r *removal.State) {
	if w.Write == nil || w.Write.Landed {
		return
	}
	plan := r.Plan
	switch outcome := t.OutcomeOf(w.Write.Token); {
	case outcome.Result == machine.Accepted,
		t.ASG.Sizes.Max <= plan.Target.Max,
		len(plan.Remove) > 0 && len(t.ASG.MembersAmong(plan.Remove)) == 0:
		w.landed(t, r)
	case outcome.Denied():
		w.Write = nil
		w.giveUp(t, "the Auto Scaling group refused the call: "+prose.Clause(outcome.Message))
	default:
		w.Write = nil
	}
}

func (w *Watch) landed(t *turn.Turn, r *removal.State) {
	w.Write.Landed, r.Lowered = true, t.Now
	if len(r.Plan.Remove) == 0 {
		t.Tell(notice.ShrinkSkipped, "No node was surplus: the group wants all %d.", r.Plan.Target.Desired)
		return
	}
	t.Tell(notice.SurplusRemoved, "Removed %s in one step: %v to %v. %s", prose.Count(len(r.Plan.Remove), "surplus node"), w.Write.Before, r.Plan.Target, r.Manner())
}

// repair undoes what EKS takes away after the shrink, and never lowers a size.
// Max is brought back to floor: while EKS runs, that is the baseline's, since EKS
// would go on stepping down from anything higher.
func (w *Watch) repair(t *turn.Turn, r *removal.State, floor int) turn.Move {
	live, target := t.ASG.Sizes, r.Plan.Target
	raised := live.Max > target.Max && live != w.Write.Before
	moved := raised && w.Write.Raised || live.Max < w.Baseline.Sizes.Max
	if w.Write.Raised = raised; moved && !w.Write.Disturbed {
		w.Write.Disturbed = true
		t.Shared.Fallback = &turn.Fallback{Group: t.Ref, At: t.Now}
		t.Tell(notice.CapacityRepaired, "After the shrink to %v, EKS moved the sizes to %v. The nodes that stay are protected, and the sizes are being put right. "+
			"Until `nodetend unblock --shrink`, shrink is treated as after-update for every group.", target, live)
	}

	// An autoscaler terminates the node that it gives up, so keepers that desired no
	// longer covers were taken by EKS, as was whatever came off max.
	mended := live
	mended.Max = max(live.Max, floor)
	taken := max(len(t.ASG.MembersAmong(r.Plan.Keep)), live.Desired+max(0, target.Max-live.Max))
	mended.Desired = max(live.Desired, min(taken, target.Desired, mended.Max))
	if mended == live || t.Outcome.Denied() {
		return turn.Move{}
	}
	return t.Act(machine.Repair, machine.Order{Sizes: &live, Resize: group.Resize{Desired: &mended.Desired, Max: &mended.Max}},
		"EKS took the group to %v, below the shrink's target", live)
}

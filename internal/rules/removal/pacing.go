package removal

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/decision"
)

// BatchGap is the least time between two batches of undrained nodes, in which the pods of the first start elsewhere.
const BatchGap = 90 * time.Second

// Pacing lets undrained nodes go in batches. Desired is lowered once, and our protection holds the nodes that must wait.
type Pacing struct {
	// The Empty nodes go first, and up to Nodes at a time. The others go one at a time, since two may hold both of an app's pods.
	Nodes int      `json:"nodes"`
	Empty []string `json:"empty,omitempty"`
	// Last is when a node was last let go, by us or by a lower desired of someone else's.
	Last time.Time `json:"last,omitzero"`
}

// pacingFor is nil if the chosen nodes may go together. Those that EKS's scale-down has just taken count as part of their batch.
func pacingFor(in decision.Input, goal Goal, chosen int) *Pacing {
	if goal.Drain || goal.AtOnce == 0 || chosen == 0 {
		return nil
	}
	pacing, taken := &Pacing{Nodes: goal.AtOnce}, 0
	for _, change := range in.SizeChanges(in.Now.Add(-BatchGap)) {
		if change.Call == group.UpdateGroup && change.To.Desired < change.From {
			pacing.Last, taken = change.At, taken+change.From-change.To.Desired
		}
	}
	// The history can lag behind the listing.
	if leaving := len(in.ASG.Where(group.Instance.Leaving)); leaving > taken {
		pacing.Last, taken = in.Now, leaving
	}
	if chosen+taken <= goal.AtOnce {
		return nil
	}
	if taken == 0 { // Otherwise the pods of those nodes have just looked for room.
		pacing.Empty = goal.Empty
	}
	return pacing
}

// LetGo lifts our protection from the next batch when its time has come. It has no step once no node is held back.
func (s *State) LetGo(in decision.Input) decision.Result {
	if s.Pacing == nil || in.ASG.Suspends("Terminate") != "" {
		return decision.Result{}
	}
	if in.Answer.Step == machine.Unprotect && in.Answer.Status == decision.Applied {
		s.Pacing.Last = in.Now
	}
	if result := s.keepTarget(in); result.HasStep() {
		return result
	}
	extra := len(in.ASG.Members()) - in.ASG.Sizes.Desired
	held := s.ours(in, s.Protected)
	if len(s.Plan.Remove) > 0 {
		held = s.ours(in, s.Plan.Remove)
	}
	if extra <= 0 {
		return decision.Result{}
	}
	if wait := s.Pacing.awaitGap(in, min(extra, len(held))); wait.HasStep() || len(held) == 0 {
		return wait
	}

	nodes := 1
	empty := slices.DeleteFunc(slices.Clone(held), func(id string) bool { return !slices.Contains(s.Pacing.Empty, id) })
	if len(empty) > 0 {
		held, nodes = empty, min(s.Pacing.Nodes, extra, len(empty))
	}
	// Choosing anew for each batch keeps the zones level, even if a raise ends the removal half way.
	candidates := s.Candidates(in, Goal{Only: func(i group.Instance) bool { return slices.Contains(held, i.ID) }})
	describe(candidates, in.Activities(), group.Inspection{})
	batch, _ := Choose(candidates, group.Sizes{Desired: len(candidates) - nodes}, nil) // Enough are free.
	s.Pacing.Last = in.Now
	return s.setProtection(in, machine.Unprotect, batch.Remove, "%s may go now")
}

// awaitGap waits until the last batch has left and BatchGap is over. held is how many nodes are still to follow it.
func (p *Pacing) awaitGap(in decision.Input, held int) decision.Result {
	since := in.Now.Sub(p.Last)
	unpicked := slices.ContainsFunc(in.ASG.Members(), func(i group.Instance) bool { return !i.Protected })
	leaving := slices.ContainsFunc(in.ASG.Instances, group.Instance.Leaving)
	switch {
	case held > 0 && since < BatchGap:
		return decision.Wait(machine.WaitForLeavers, min(BatchGap-since, decision.PollSlow),
			"the pods of the last batch have %s to start elsewhere", prose.Span(BatchGap))
	case unpicked && since < leaveWithin, held > 0 && leaving && since < hookWithin:
		return decision.Wait(machine.WaitForLeavers, decision.PollMedium, "the last batch has yet to leave")
	}
	return decision.Result{}
}

// keepTarget puts desired back after an autoscaler has terminated one of the chosen nodes with a decrement.
// Desired had been lowered for that node already, so the ASG would take one that is to stay as well.
func (s *State) keepTarget(in decision.Input) decision.Result {
	live := in.ASG.Sizes
	staying := min(len(in.ASG.MembersAmong(s.Plan.Keep)), s.Plan.Target.Desired, live.Max)
	if s.Lowered.IsZero() || staying <= live.Desired || in.Answer.Step == machine.Repair {
		return decision.Result{}
	}
	to := live
	for _, change := range slices.Backward(in.SizeChanges(s.Lowered)) {
		if change.Call != group.TerminateInstance {
			break
		}
		if slices.Contains(s.Plan.Remove, change.Instance) {
			to.Desired = min(to.Desired+1, staying)
		}
	}
	if to == live {
		return decision.Result{}
	}
	return in.Resize(decision.Anyone, machine.Repair, to, "a surplus node was terminated with a decrement, and so counted twice")
}

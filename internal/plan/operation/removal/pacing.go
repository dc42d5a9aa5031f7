package removal

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
)

// BatchGap is the least time between two batches of undrained nodes, in which the pods of the first start elsewhere.
const BatchGap = 90 * time.Second

// longestStep is how far apart the steps of EKS's scale-down have been recorded. EKS ends a shrunk update at its next step,
// so until it has, pods get as long as they may have had from EKS.
const longestStep = 210 * time.Second

// pacer times the batches.
type pacer struct{ *state.Pacing }

// pacingFor is nil if the chosen nodes may go now. Those that EKS's scale-down has just taken count as part of their batch.
func pacingFor(in decision.Input, goal Goal, chosen []string) *state.Pacing {
	if goal.Drain || goal.AtOnce == 0 || len(chosen) == 0 {
		return nil
	}
	pacing, taken := &state.Pacing{Nodes: goal.AtOnce, Empty: goal.Empty, Moved: goal.Moved}, 0
	for _, change := range in.SizeChanges(in.Now.Add(-longestStep)) {
		if change.Call == group.UpdateGroup && change.To.Desired < change.From {
			pacing.Last, taken = change.At, taken+change.From-change.To.Desired
		}
	}
	// The history can lag behind the listing.
	if leaving := len(in.ASG.Where(group.Instance.Leaving)); leaving > taken {
		pacing.Last, taken = in.Now, leaving
	}
	if taken > 0 { // Their pods have just looked for room.
		pacing.Empty, pacing.Moved = nil, pacing.Last
	}
	// In a group that gives up one node at a time, the pods of the last old node must have started first.
	tooSoon := goal.AtOnce == 1 && len(pacer{pacing}.emptyAmong(chosen)) == 0 && in.Now.Before(pacing.Moved.Add(podsStartWithin(in)))
	if len(chosen)+taken <= goal.AtOnce && !tooSoon {
		return nil
	}
	return pacing
}

func (p pacer) emptyAmong(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !slices.Contains(p.Empty, id) })
}

func podsStartWithin(in decision.Input) time.Duration {
	if in.Group.Status == group.Updating {
		return longestStep
	}
	return BatchGap
}

// LetGo lifts our protection from the next batch when its time has come. It has no step once no node is held back.
func (s Remover) LetGo(in decision.Input) decision.Result {
	if s.Pacing == nil || in.ASG.Suspends("Terminate") != "" {
		return decision.Result{}
	}
	if in.Answer.Step == machine.Unprotect && in.Answer.Status == decision.Applied {
		pacer{s.Pacing}.delay(in.Now)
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
	p := pacer{s.Pacing}
	nodes, empty := 1, p.emptyAmong(held)
	if wait := p.awaitGap(in, len(held) > 0, len(empty) > 0); wait.HasStep() || len(held) == 0 {
		return wait
	}
	s.Pacing.Last = in.Now
	if len(empty) > 0 {
		held, nodes = empty, min(s.Pacing.Nodes, extra, len(empty))
	} else {
		s.Pacing.Moved = in.Now
	}
	// Choosing anew for each batch keeps the zones level, even if a raise ends the removal half way.
	candidates := s.Candidates(in, Goal{Only: func(i group.Instance) bool { return slices.Contains(held, i.ID) }})
	batch, _ := Choose(candidates, group.Sizes{Desired: len(candidates) - nodes}, nil) // Enough are free.
	return s.setProtection(in, machine.Unprotect, batch.Remove, "%s may go now")
}

// EndPacing makes the nodes that are still held a removal to be prepared again, and reports whether there are any.
func (s Remover) EndPacing(in decision.Input) bool {
	if s.Pacing == nil || s.Lowered.IsZero() || !s.Retains(in) {
		return false
	}
	s.Pacing, s.Began, s.Lowered = nil, in.Now, time.Time{}
	return true
}

// delay counts from the answer to the call that let the last batch go, since that call may have been tried for a minute.
func (p pacer) delay(answered time.Time) {
	if p.Moved.Equal(p.Last) {
		p.Moved = answered
	}
	p.Last = answered
}

// awaitGap waits until the last batch has left, and the next may follow it.
func (p pacer) awaitGap(in decision.Input, hasNext, nextIsEmpty bool) decision.Result {
	since := in.Now.Sub(p.Last)
	left := BatchGap - since
	if !nextIsEmpty {
		// EKS may end its update at any moment, which shortens this wait.
		left = max(left, min(p.Moved.Add(podsStartWithin(in)).Sub(in.Now), decision.PollMedium))
	}
	unpicked := slices.ContainsFunc(in.ASG.Members(), func(i group.Instance) bool { return !i.Protected })
	leaving := slices.ContainsFunc(in.ASG.Instances, group.Instance.Leaving)
	switch {
	case hasNext && left > 0:
		if in.Group.Status == group.Updating {
			left = min(left, decision.PollSlow) // EKS may yet move the sizes.
		}
		return decision.Wait(machine.WaitForLeavers, left, "the pods that last moved need time to start")
	case unpicked && since < leaveWithin, hasNext && leaving && since < hookWithin:
		return decision.Wait(machine.WaitForLeavers, decision.PollMedium, "the last batch has yet to leave")
	}
	return decision.Result{}
}

// keepTarget puts desired back after an autoscaler has terminated one of the chosen nodes with a decrement.
// Desired had been lowered for that node already, so the ASG would take one that is to stay as well.
func (s Remover) keepTarget(in decision.Input) decision.Result {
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
	return in.Resize(state.Anyone, machine.Repair, to, "a surplus node was terminated with a decrement, and so counted twice")
}

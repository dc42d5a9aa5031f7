package removal

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

const (
	// leaveWithin bounds the wait for the ASG to start terminating the chosen nodes.
	leaveWithin = 10 * time.Minute
	// hookWithin bounds the wait for a terminating node. EKS's lifecycle hook holds one for up to 30 minutes.
	hookWithin = 31 * time.Minute
	// tryAgain is how long an unreachable cluster is left alone.
	tryAgain = 4 * time.Minute

	staying = "the nodes that we cordoned are staying"
)

// Finish ends a removal, done or not, and takes what is ours off the nodes. If the cluster
// can't be reached, the rest is left for a later call.
func (s Remover) Finish(in decision.Input) decision.Result {
	if result := s.Stop(in); result.HasStep() {
		return result
	}
	// Without its protection the ASG could take a node that stays, and leave the pods only cordoned ones.
	if s.Cordoned {
		return decision.Result{}
	}
	if protected := s.ours(in, s.Protected); len(protected) > 0 {
		result := s.setProtection(in, machine.Unprotect, protected, "our protection is no longer needed on %s")
		if s.Refused != nil {
			in.Tell(s.protectionLeft(len(protected)))
		}
		return result
	}
	in.Ended(condition.ProtectionLeft)
	*s.Removal = state.Removal{}
	return decision.Result{}
}

// Release is Finish for a node group that the removal was about before it turned to another, and forgets nothing of that one.
func (s Remover) Release(in decision.Input) decision.Result {
	protected := s.ours(in, s.Protected)
	if len(protected) == 0 {
		return decision.Result{}
	}
	result := s.Stop(in)
	if result.HasStep() || s.Cordoned {
		return result
	}
	return s.setProtection(in, machine.Unprotect, protected, "our protection is no longer needed on %s")
}

// Stop is Finish, but leaves our protection on.
func (s Remover) Stop(in decision.Input) decision.Result {
	s.For = "" // Whoever prepares next starts afresh.
	if result := s.LetGo(in); result.HasStep() {
		return result
	}
	// Until the ASG has picked the chosen nodes, it could still pick one that stays.
	lingering := len(in.ASG.MembersAmong(s.Plan.Remove))
	if lingering > 0 && len(in.ASG.Members()) > in.ASG.Sizes.Desired && in.Now.Before(s.Lowered.Add(leaveWithin)) {
		return decision.Wait(machine.WaitForLeavers, decision.PollMedium,
			"the Auto Scaling group has yet to terminate %s", phrase.Count(lingering, "chosen node"))
	}
	// A cordon goes with its node, unless a warm pool keeps the instance. Kubernetes then keeps its Node for when it comes back.
	// https://docs.aws.amazon.com/eks/latest/userguide/warm-pools-managed-node-groups.html
	chosenAreGone := len(s.Plan.Remove) > 0 && lingering == 0
	if !s.Lowered.IsZero() && chosenAreGone && !in.ASG.WarmPool {
		s.Cordoned = false
	}
	if wait := s.awaitWarmPool(in); wait.HasStep() {
		return wait
	}
	if result := s.uncordon(in); result.HasStep() {
		return result
	}
	*s.Removal = state.Removal{Pacing: s.Pacing, Protected: s.Protected, Cordoned: s.Cordoned, RetryAt: s.RetryAt, Refused: s.Refused}
	return decision.Result{}
}

// awaitWarmPool holds the uncordon back until the chosen instances have left the ASG, or pods would be put on them as they stop.
func (s Remover) awaitWarmPool(in decision.Input) decision.Result {
	if !in.ASG.WarmPool || !s.Cordoned {
		return decision.Result{}
	}
	leaving := in.ASG.Where(func(i group.Instance) bool { return i.Leaving() && slices.Contains(s.Plan.Remove, i.ID) })
	since := s.Lowered
	if since.IsZero() {
		since = s.Began
	}
	if len(leaving) == 0 || in.Now.Sub(since) > hookWithin {
		return decision.Result{}
	}
	return decision.Wait(machine.WaitForLeavers, decision.PollMedium, "the warm pool may keep %s, whose cordons must then come off",
		phrase.Count(len(leaving), "node"))
}

func (s Remover) uncordon(in decision.Input) decision.Result {
	if !s.Cordoned || in.Now.Before(s.RetryAt) {
		return decision.Result{}
	}
	_, result, err := in.Ask(machine.Uncordon, machine.Order{Standby: s.OfStandby}, staying)
	if err != nil {
		s.RetryAt = in.Now.Add(tryAgain)
		in.Tell(condition.CordonsLeft.With("error", err))
	} else if !result.HasStep() {
		s.Cordoned, s.RetryAt = false, time.Time{}
		in.Ended(condition.CordonsLeft)
	}
	return result
}

// Left is the condition of a removal that has ended and could not take what is ours off the nodes, or nil.
func (s Remover) Left() *condition.Condition {
	switch {
	case s.Active():
	case s.Cordoned && !s.RetryAt.IsZero():
		return condition.CordonsLeft.With()
	case s.Refused != nil && len(s.Protected) > 0:
		return s.protectionLeft(len(s.Protected))
	}
	return nil
}

func (s Remover) protectionLeft(nodes int) *condition.Condition {
	return condition.ProtectionLeft.With("error", phrase.Capital(s.Refused.Error()), "nodes", phrase.Count(nodes, "node"))
}

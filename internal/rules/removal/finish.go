package removal

import (
	"time"

	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/decision"
)

const (
	// leaveWithin bounds the wait for the ASG to start terminating the chosen nodes.
	leaveWithin = 10 * time.Minute
	// tryAgain is short enough for the next sweep to try.
	tryAgain = 4 * time.Minute

	cordonTopic     = "cordons"
	protectionTopic = "protection"
	staying         = "the nodes that we cordoned are staying"
)

// Finish ends a removal, done or not, and takes what is ours off the nodes. If the cluster
// can't be reached, the rest is left for a later call.
func (s *State) Finish(in decision.Input) decision.Result {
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
			in.NotifyOnce(protectionTopic, "", in.Notice(notice.DrainBlocked,
				"%v. Each sweep tries again, and %s can't be scaled in until then.", s.Refused, prose.Count(len(protected), "node")))
		}
		return result
	}
	in.Outbox.Forget(protectionTopic)
	*s = State{}
	return decision.Result{}
}

// Stop is Finish, but leaves our protection on.
func (s *State) Stop(in decision.Input) decision.Result {
	s.For = "" // Whoever prepares next starts afresh.
	// Until the ASG has picked the chosen nodes, it could still pick one that stays.
	lingering := len(in.ASG.MembersAmong(s.Plan.Remove))
	if lingering > 0 && len(in.ASG.Members()) > in.ASG.Sizes.Desired && in.Now.Before(s.Lowered.Add(leaveWithin)) {
		return decision.Wait(machine.WaitForLeavers, decision.PollMedium,
			"the Auto Scaling group has yet to terminate %s", prose.Count(lingering, "chosen node"))
	}
	if !s.Lowered.IsZero() && lingering == 0 {
		s.Cordoned = false // The cordons go with their nodes.
	}
	if result := s.uncordon(in); result.HasStep() {
		return result
	}
	*s = State{Protected: s.Protected, Cordoned: s.Cordoned, RetryAt: s.RetryAt, Refused: s.Refused}
	return decision.Result{}
}

func (s *State) uncordon(in decision.Input) decision.Result {
	if !s.Cordoned || in.Now.Before(s.RetryAt) {
		return decision.Result{}
	}
	_, result, err := in.Ask(machine.Uncordon, machine.Order{}, staying)
	if err != nil {
		s.RetryAt = in.Now.Add(tryAgain)
		in.NotifyOnce(cordonTopic, "", in.Notice(notice.DrainBlocked,
			"Nodes that nodetend cordoned may still be cordoned: %v. Each sweep tries again, and the other nodes stay protected until then.", err))
	} else if !result.HasStep() {
		s.Cordoned, s.RetryAt = false, time.Time{}
		in.Outbox.Forget(cordonTopic)
	}
	return result
}

package removal

import (
	"time"

	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

const (
	// leaveWithin bounds the wait for the ASG to start terminating the chosen nodes.
	leaveWithin = 10 * time.Minute
	// uncordonAgain is short enough for the next sweep to try.
	uncordonAgain = 4 * time.Minute

	cordonTopic = "cordons"
	staying     = "the nodes that we cordoned are staying"
)

// Finish ends a removal, done or not, leaving nothing of ours on the nodes.
func (s *State) Finish(t *turn.Turn) turn.Move {
	s.For = "" // whoever prepares next starts afresh
	// Until the ASG has picked the chosen nodes, it could still pick a keeper.
	lingering := len(t.ASG.MembersAmong(s.Plan.Remove))
	if lingering > 0 && len(t.ASG.Members()) > t.ASG.Sizes.Desired && t.Now.Before(s.Lowered.Add(leaveWithin)) {
		return turn.Wait(machine.WaitForLeavers, turn.Brisk, "the Auto Scaling group has yet to terminate %s", prose.Count(lingering, "chosen node"))
	}
	if !s.Lowered.IsZero() && lingering == 0 {
		s.Cordoned = false // the cordons go with their nodes
	}
	if move := s.uncordon(t); move.Chosen() {
		return move
	}
	if protected := s.ours(t, s.Protected); len(protected) > 0 {
		return t.Act(machine.Unprotect, machine.Order{Instances: protected}, "our protection is no longer needed on %s", prose.Count(len(protected), "node"))
	}
	s.Drop()
	return turn.Move{}
}

func (s *State) uncordon(t *turn.Turn) turn.Move {
	if !s.Cordoned || t.Now.Before(s.RetryAt) {
		return turn.Move{}
	}
	switch outcome, err := s.Asked.answer(t, machine.Uncordon); {
	case err != nil:
		s.RetryAt = t.Now.Add(uncordonAgain)
		t.TellOnce(cordonTopic, "", t.Notice(notice.DrainBlocked, "Nodes that nodetend cordoned may still be cordoned: %v. Each sweep tries again.", err))
	case outcome.Result == machine.Accepted:
		s.Cordoned, s.RetryAt = false, time.Time{}
		t.Outbox.Forget(cordonTopic)
	default:
		return s.Asked.ask(t, machine.Uncordon, machine.Order{}, staying)
	}
	return turn.Move{}
}

// Drop forgets the removal, all but that its cordons may still need lifting.
func (s *State) Drop() { *s = State{Cordoned: s.Cordoned, RetryAt: s.RetryAt} }

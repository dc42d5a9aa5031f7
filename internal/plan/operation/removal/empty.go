package removal

import (
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file takes a pair's standby to zero. Each node goes once it is empty, and a pod that is never evicted keeps only its own.

// Empty drains the ASG, whose min must be 0, and lowers desired as its nodes empty. It returns neither a step nor an error once
// the pods that moved are Ready, and no node is left but those that Awaited speaks of.
func (s Remover) Empty(in decision.Input, goal Goal) (decision.Result, error) {
	if result, err := s.dropEmpty(in); result.HasStep() || err != nil {
		return result, err
	}
	if len(in.ASG.Members()) == 0 && s.Drain == nil {
		return decision.Result{}, nil
	}
	goal.Drain, goal.Target = true, group.Sizes{}
	result, err := s.Prepare(in, goal)
	// The round that has just been read may have found more nodes empty. What else it calls for is found again afterwards.
	if dropping, refused := s.dropEmpty(in); dropping.HasStep() || refused != nil {
		return dropping, refused
	}
	if going := s.going(in); !result.HasStep() && err == nil && len(going) > 0 {
		return decision.Wait(machine.WaitForLeavers, decision.PollFast, "the Auto Scaling group has yet to terminate %s",
			phrase.Count(len(going), "empty node")), nil
	}
	return result, err
}

// going are the members that a round has just found empty. An older finding is not trusted, since someone may have uncordoned them.
func (s Remover) going(in decision.Input) []string {
	if s.Drain == nil || in.Now.Sub(s.Drain.EmptyAt) > decision.OrderLife {
		return nil
	}
	return in.ASG.MembersAmong(s.Drain.Empty)
}

// dropEmpty lowers desired to the members that must stay. Those are protected, so the ASG takes the others.
func (s Remover) dropEmpty(in decision.Input) (decision.Result, error) {
	if err := in.Answer.Refusal(); err != nil && in.Answer.Step == machine.Shrink && in.Answer.ASG == in.ASG.Name {
		return decision.Result{}, fmt.Errorf("AWS refused to lower desired: %w", err)
	}
	going := s.going(in)
	if shielded := s.ours(in, going); len(shielded) > 0 {
		result := s.setProtection(in, machine.Unprotect, shielded, "%s may go now")
		return result, s.refusal()
	}
	staying := slices.DeleteFunc(group.IDs(in.ASG.Members()), func(id string) bool { return slices.Contains(going, id) })
	to := in.ASG.Sizes
	if to.Desired <= len(staying) {
		return decision.Result{}, nil
	}
	if result := s.Protect(in, staying); result.HasStep() || s.Refused != nil {
		return result, s.refusal()
	}
	to.Desired = len(staying)
	result := in.Resize(state.Anyone, machine.Shrink, to, "%s gives up the nodes that have no pod", in.Group.Name)
	result.Order.MembersHash = in.ASG.MembersHash()
	return result, nil
}

// noteEmpty finds the nodes that may go after a round. While moved pods are not Ready, an undo may need their nodes again.
func (d drainer) noteEmpty(in decision.Input, order machine.Order, round group.Drainage) {
	d.Awaited = round.Awaited
	if order.HoldEvictions || round.Unready > 0 {
		return
	}
	mayDetach := in.Now.Sub(d.ProgressAt) < detachWithin
	d.EmptyAt, d.Empty = in.Now, slices.DeleteFunc(slices.Clone(order.Instances), func(id string) bool {
		detaching := mayDetach && slices.Contains(round.Detaching, id)
		return detaching || slices.Contains(round.Occupied, id) || slices.Contains(order.Later, id)
	})
}

// Awaited names the pods that are never evicted, and that keep the nodes which Empty has left. It is "" if there are none.
func (s Remover) Awaited() string {
	if s.Drain == nil {
		return ""
	}
	return phrase.Clauses(s.Drain.Awaited)
}

// Rest ends the drain, and leaves the cordons and the protection on. The next call of Empty looks afresh.
func (s Remover) Rest() {
	*s.Removal = state.Removal{Protected: s.Protected, Cordoned: s.Cordoned, Refused: s.Refused}
}

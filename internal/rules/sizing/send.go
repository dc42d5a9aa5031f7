package sizing

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// retryAfter spaces the tries at a call that AWS refuses for now.
const retryAfter = 10 * time.Minute

// Sending is a size call, stored before it is made.
type Sending struct {
	turn.Call
	Resize group.Resize            `json:"resize"`
	Before group.Sizes             `json:"before"`
	Edits  map[settings.Name]Value `json:"edits"`
	// Lagging is EKS's own desired, if it was behind the ASG's and the call gives none.
	Lagging *int `json:"lagging,omitempty"`
}

// removes reports whether a call takes away nodes that are there.
func removes(asg group.ASG, call group.Resize) bool {
	desired := call.Over(asg.Sizes).Desired
	return desired < asg.Sizes.Desired && desired < len(asg.Members())
}

// send orders the call, once the nodes that it removes are drained if they are to be.
func (s *State) send(t *turn.Turn, r *removal.State, chosen edits, call group.Resize) turn.Move {
	live := t.ASG.Sizes
	order := machine.Order{Sizes: &live, Resize: call}
	if t.Settings.Drain && removes(t.ASG, call) {
		move, err := r.Prepare(t, removal.Goal{For: removal.Edit, Target: call.Over(live), Drain: true, Home: t.ASG.Occupied()})
		if err != nil {
			spend(t, chosen, err)
			return r.Finish(t)
		}
		if move.Chosen() {
			return move
		}
		order.MembersHash = t.ASG.MembersHash()
	} else if move := r.Finish(t); move.Chosen() {
		return move
	}

	move := t.Act(machine.Scale, order, "%v takes the group from %v to %v", chosen, live, call.Over(live))
	s.Sending = &Sending{
		Call:   turn.Call{Token: move.Order.Token, At: t.Now},
		Resize: call, Before: live, Edits: map[settings.Name]Value{},
	}
	if lagging := t.Group.LaggingDesired; call.Desired == nil && lagging < live.Desired && !t.Group.SelfManaged {
		s.Sending.Lagging = &lagging
	}
	for _, e := range chosen {
		s.Sending.Edits[e.name] = e.Value
	}
	return move
}

// spend settles the edits whose nodes could not be drained. Those that remove none still apply.
func spend(t *turn.Turn, chosen edits, why error) {
	spent := chosen.where(func(e edit) bool { return e.name != settings.Min && e.Number < t.ASG.Sizes.Desired })
	for _, e := range spent {
		e.field.settle(e.Value, false)
	}
	t.Tell(notice.DrainBlocked, "The edit of %v was not applied: %v. No node is removed, and our cordons are lifted. To try again, %s.", spent, why, again(t, spent[0]))
}

// Follow sees a size call to its end, and only then settles its edits.
func (s *State) Follow(t *turn.Turn, r *removal.State, search turn.Search) turn.Move {
	sending := s.Sending
	if sending == nil {
		return turn.Move{}
	}
	if t.Group.SelfManaged {
		s.followASG(t, r)
		return turn.Move{}
	}
	if sending.ID == "" {
		refusal, wait := sending.Confirm(t, search, sending.made)
		switch {
		case wait.Chosen():
			return wait
		case refusal.Result != "":
			s.refused(t, refusal)
			return turn.Move{}
		case sending.ID == "":
			s.Sending = nil // never made, so the edits are judged afresh
			return turn.Move{}
		}
	}

	if move := sending.undoLag(t); move.Chosen() {
		return move
	}
	update := t.Update(sending.ID)
	if update.Running {
		return turn.Wait(machine.WaitForEKS, turn.Glance, "EKS is applying %v", sending.Resize)
	}
	if wait := sending.AwaitStatus(t); wait.Chosen() {
		return wait
	}
	if update.Failure != "" {
		s.refused(t, machine.Outcome{Result: machine.Refused, Message: update.Failure})
		return turn.Move{}
	}
	s.applied(t, r)
	return turn.Move{}
}

// undoLag gives the nodes back if EKS has written its lagging desired over the live one.
// AWS does not say whether it ever does.
func (c *Sending) undoLag(t *turn.Turn) turn.Move {
	live := t.ASG.Sizes
	if c.Lagging == nil || live.Desired != *c.Lagging || live.Max < c.Before.Desired || t.Outcome.Denied() {
		return turn.Move{}
	}
	t.TellOnce("lag", c.Token, t.Notice(notice.CapacityRepaired,
		"With the edit of %v, desired fell from %d to %d, which was EKS's outdated copy of it. It is being put back.", c.Resize, c.Before.Desired, live.Desired))
	return t.Act(machine.AddNodes, machine.Order{Sizes: &live, Resize: group.Resize{Desired: &c.Before.Desired}}, "EKS wrote its outdated desired")
}

// followASG confirms a call to a self-managed group, which has no update to look up.
// With no answer from the step, new bounds show in the ASG, and a new desired there or in its history.
func (s *State) followASG(t *turn.Turn, r *removal.State) {
	sending, live := s.Sending, t.ASG.Sizes
	before, after := sending.Before, sending.Resize.Over(sending.Before)
	caused := func(c group.SizeChange) bool { return c.To == after }
	switch outcome := t.OutcomeOf(sending.Token); {
	case outcome.Denied():
		s.refused(t, outcome)
	case outcome.Result == machine.Accepted, live == after,
		live.Min == after.Min && live.Max == after.Max && (after.Min != before.Min || after.Max != before.Max),
		slices.ContainsFunc(t.SizeChanges(sending.At), caused):
		s.applied(t, r)
	default:
		s.Sending = nil
	}
}

func (s *State) applied(t *turn.Turn, r *removal.State) {
	before := s.Sending.Before
	after, manner := s.Sending.Resize.Over(before), ""
	if r.Preparing(removal.Edit) {
		r.Lowered = t.Now
	}
	if after.Desired < before.Desired && (r.Drains || !t.Settings.Drain) {
		manner = " " + r.Manner()
	}
	s.finishSending(true)
	s.scaled(t, before, after, manner)
}

// made recognises the call among EKS's updates. The step may have added desired to it.
func (c *Sending) made(update group.Update) bool {
	same := func(ours, theirs *int) bool { return ours == nil || theirs != nil && *ours == *theirs }
	return same(c.Resize.Min, update.Resize.Min) && same(c.Resize.Desired, update.Resize.Desired) && same(c.Resize.Max, update.Resize.Max)
}

func (s *State) finishSending(applied bool) {
	for name, value := range s.Sending.Edits {
		s.Field(name).settle(value, applied)
	}
	s.Sending = nil
}

func (s *State) scaled(t *turn.Turn, before, after group.Sizes, manner string) {
	t.Tell(notice.Scaled, "Scaled from %v to %v (min/desired/max).%s", before, after, manner)
	if after.Desired > before.Desired {
		s.Awaited = &Awaited{Nodes: after.Desired, Since: t.Now}
	}
	s.GrownFrom = nil
}

func (s *State) refused(t *turn.Turn, refusal machine.Outcome) {
	call := s.Sending.Resize
	// Also keeps a revert that is refused from being tried at every look.
	s.RetryAt = t.Now.Add(retryAfter)
	if refusal.Result == machine.Invalid {
		t.TellOnce("refusal", group.ShortHash(s.Sending.Edits, refusal.Message),
			t.Notice(notice.SettingRejected, "AWS rejected %v: %s. Write sizes that it accepts.", call, prose.Clause(refusal.Message)))
		s.finishSending(false)
		return
	}
	t.TellOnce("refusal", group.ShortHash(s.Sending.Edits, refusal.Message),
		t.Notice(notice.EditWaiting, "AWS did not apply %v: %s. It is tried again every %s.", call, prose.Clause(refusal.Message), prose.Span(retryAfter)).ForPerson())
	s.startLapse(t)
	s.Sending = nil
}

// Abandon ends a call whose group has been deleted. If EKS took it, its edits are spent.
func (s *State) Abandon() {
	if s.Sending != nil && s.Sending.ID != "" {
		s.finishSending(false)
	}
	s.Sending = nil
}

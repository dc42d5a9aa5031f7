package sizing

import (
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// retryAfter spaces the tries at a call that EKS refuses for now.
const retryAfter = 10 * time.Minute

const waitingTopic = "edits"

// Sending is a size call, stored before it is made.
type Sending struct {
	turn.Call
	Resize group.Resize            `json:"resize"`
	Before group.Sizes             `json:"before"`
	Edits  map[settings.Name]Value `json:"edits"`
}

// Apply decides about the size edits of a group that is idle. excused is a max
// that an update left behind, which is not drift.
func (s *State) Apply(t *turn.Turn, excused func(max int) bool) turn.Move {
	pending := s.pending(t)
	if len(pending) > 0 {
		if move := t.AwaitQuiet(); move.Chosen() {
			return move
		}
	}
	move := s.applyEdits(t, pending)
	if move.Chosen() {
		return move
	}
	if revert := s.drift(t, excused); revert.Chosen() || move.Reason == "" {
		return revert
	}
	return move
}

func (s *State) applyEdits(t *turn.Turn, pending edits) turn.Move {
	if why := t.Settings.Stopped(); why != "" && len(pending) > 0 {
		return s.hold(t, pending, t.Notice(group.EditWaiting, "The edit of %v waits, because %s.", pending, why))
	}
	if pending = harmless(t, pending); len(pending) == 0 {
		s.GrownFrom = nil
		t.Outbox.Forget(waitingTopic)
		return turn.Move{}
	}

	live := t.ASG.Sizes
	chosen, call, conflict := choose(live, pending)
	switch {
	case conflict != nil:
		for _, e := range pending {
			e.field.Conflicted = true
		}
		return s.hold(t, pending, t.Notice(group.EditWaiting,
			"The edit of %v waits for the rest of the change: %v. The group stays %v.", pending, conflict, live).ForPerson())
	case call.Over(live) == live:
		s.alreadySo(t, chosen)
		return turn.Move{}
	case t.Settings.DryRun:
		return s.hold(t, pending, t.Notice(group.DryRun, "The edit of %v would take the group from %v to %v.", chosen, live, call.Over(live)))
	case t.Now.Before(s.RetryAt):
		return turn.Rest("The edit of %v is tried again after %s.", pending, group.Clock(s.RetryAt))
	}
	return s.send(t, chosen, call)
}

// hold keeps edits back, and starts the time after which a desired lapses.
func (s *State) hold(t *turn.Turn, held edits, notice group.Notice) turn.Move {
	s.startLapse(t)
	t.TellOnce(waitingTopic, held.id()+string(notice.Type), notice)
	return turn.Rest("%s", notice.Message)
}

func (s *State) startLapse(t *turn.Turn) {
	if s.Desired.Waiting != "" && s.Desired.HeldSince.IsZero() {
		s.Desired.HeldSince = t.Now
	}
}

func (s *State) alreadySo(t *turn.Turn, chosen edits) {
	for _, e := range chosen {
		e.field.settle(e.Value, true)
	}
	if s.GrownFrom != nil {
		s.scaled(t, *s.GrownFrom, t.ASG.Sizes)
		return
	}
	t.Tell(group.EditSkipped, "The edit of %v needs no change: the group is already %v.", chosen, t.ASG.Sizes)
}

func (s *State) send(t *turn.Turn, chosen edits, call group.Resize) turn.Move {
	live := t.ASG.Sizes
	move := t.Act(group.Scale, group.Order{Sizes: &live, Resize: call}, "%v takes the group from %v to %v", chosen, live, call.Over(live))
	s.Sending = &Sending{
		Call:   turn.Call{Token: move.Order.Token, At: t.Now},
		Resize: call, Before: live, Edits: map[settings.Name]Value{},
	}
	for _, e := range chosen {
		s.Sending.Edits[e.name] = e.Value
	}
	return move
}

// Follow sees a size call to its end, and only then settles its edits.
func (s *State) Follow(t *turn.Turn, search turn.Search) turn.Move {
	sending := s.Sending
	if sending == nil {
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

	update := t.Update(sending.ID)
	if update.Running {
		return turn.Wait(group.WaitForEKS, turn.Glance, "EKS is applying %v", sending.Resize)
	}
	if wait := sending.AwaitStatus(t); wait.Chosen() {
		return wait
	}
	if update.Failure != "" {
		s.refused(t, group.Outcome{Result: group.Refused, Message: update.Failure})
		return turn.Move{}
	}
	s.finishSending(true)
	s.scaled(t, sending.Before, sending.Resize.Over(sending.Before))
	return turn.Move{}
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

func (s *State) scaled(t *turn.Turn, before, after group.Sizes) {
	t.Tell(group.Scaled, "Scaled from %v to %v (min/desired/max).", before, after)
	if after.Desired > before.Desired {
		s.Awaited = &Awaited{Nodes: after.Desired, Since: t.Now}
	}
	s.GrownFrom = nil
}

func (s *State) refused(t *turn.Turn, refusal group.Outcome) {
	call := s.Sending.Resize
	// Also keeps a revert that is refused from being tried at every look.
	s.RetryAt = t.Now.Add(retryAfter)
	if refusal.Result == group.Invalid {
		t.TellOnce("refusal", group.Mark(s.Sending.Edits, refusal.Message),
			t.Notice(group.SettingRejected, "AWS rejected %v: %s. Write sizes that it accepts.", call, group.Clause(refusal.Message)))
		s.finishSending(false)
		return
	}
	t.TellOnce("refusal", group.Mark(s.Sending.Edits, refusal.Message),
		t.Notice(group.EditWaiting, "AWS did not apply %v: %s. It is tried again every %s.", call, group.Clause(refusal.Message), group.Span(retryAfter)).ForPerson())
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

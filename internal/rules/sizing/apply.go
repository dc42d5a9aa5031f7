package sizing

import (
	"time"

	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

const waitingTopic = "edits"

// Apply decides about the size edits of a group that is idle. excused tells a max
// that the live one exceeds only by an update's leftover surge, which is not drift.
func (s *State) Apply(t *turn.Turn, r *removal.State, excused func(int) bool) turn.Move {
	pending := s.pending(t)
	if len(pending) > 0 {
		if move := t.AwaitQuiet(); move.Chosen() {
			return move
		}
	}
	move := s.applyEdits(t, r, pending)
	if move.Chosen() {
		return move
	}
	if revert := s.drift(t, r, excused); revert.Chosen() || move.Reason == "" {
		return revert
	}
	return move
}

func (s *State) applyEdits(t *turn.Turn, r *removal.State, pending edits) turn.Move {
	if why := t.Settings.Stopped(); why != "" && len(pending) > 0 && !r.Preparing(removal.Edit) {
		return s.hold(t, pending, t.Notice(notice.EditWaiting, "The edit of %v waits, because %s.", pending, why))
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
		return s.hold(t, pending, t.Notice(notice.EditWaiting,
			"The edit of %v waits for the rest of the change: %v. The group stays %v.", pending, conflict, live).ForPerson())
	case call.Over(live) == live:
		s.alreadySo(t, chosen)
		return turn.Move{}
	case t.Settings.DryRun:
		return s.hold(t, pending, t.Notice(notice.DryRun, "The edit of %v would take the group from %v to %v.", chosen, live, call.Over(live)))
	case removes(t.ASG, call) && t.Settings.CannotRemove() != "":
		return s.hold(t, pending, t.Notice(notice.EditWaiting, "The edit of %v waits, because it removes nodes and %s.", chosen, t.Settings.CannotRemove()))
	case t.Now.Before(s.RetryAt):
		return turn.Rest("The edit of %v is tried again after %s.", pending, prose.Clock(s.RetryAt))
	}
	if chosen.resize().Desired != nil && s.RetryAt.IsZero() {
		s.Desired.HeldSince = time.Time{} // it must not lapse in mid-drain
	}
	return s.send(t, r, chosen, call)
}

// hold keeps edits back, and starts the time after which a desired lapses.
func (s *State) hold(t *turn.Turn, held edits, n notice.Notice) turn.Move {
	s.startLapse(t)
	t.TellOnce(waitingTopic, held.id()+string(n.Type), n)
	return turn.Rest("%s", n.Message)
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
		s.scaled(t, *s.GrownFrom, t.ASG.Sizes, "")
		return
	}
	t.Tell(notice.EditSkipped, "The edit of %v needs no change: the group is already %v.", chosen, t.ASG.Sizes)
}

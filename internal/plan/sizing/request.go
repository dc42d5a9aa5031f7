package sizing

import (
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

func newRequest(chosen edits, call group.Resize, before group.Sizes) *state.SizeCall {
	r := &state.SizeCall{Edits: map[settings.Name]state.SizeValue{}, Resize: call, Before: before}
	for _, e := range chosen {
		r.Edits[e.name] = e.SizeValue
	}
	return r
}

// Removes reports whether a call takes away nodes that are there.
func Removes(asg group.ASG, call group.Resize) bool {
	desired := call.Over(asg.Sizes).Desired
	return desired < asg.Sizes.Desired && desired < len(asg.Members())
}

// editsOf returns those of a request's edits that are still asked for.
func (s Sizer) editsOf(in decision.Input, r *state.SizeCall) edits {
	asked := func(e edit) bool { return r.Edits[e.name] == e.SizeValue }
	return s.parameters(in).where(asked).under(s.intents().where(asked)).under(s.surplus().where(asked))
}

// Request decides which sizes an idle group is asked for now: by its edits or, failing that, by drift that is to be reverted.
// If none, the result says why. ownMax is the group's max without a surge that an update has left, which is not drift.
func (s Sizer) Request(in decision.Input, ownMax int) (*state.SizeCall, decision.Result) {
	if wait := s.FollowSchedule(in, ownMax); wait.HasStep() {
		return nil, wait
	}
	pending := s.pending(in)
	if wait := in.AwaitQuiet(); wait.HasStep() && len(pending) > 0 {
		return nil, wait
	}
	request, held := s.requestEdits(in, pending)
	if request != nil {
		return request, decision.Result{}
	}
	s.checkGivenUp(in)
	revert, drifted := s.drift(in, ownMax)
	if revert != nil || drifted.HasStep() || held.Reason == "" {
		return revert, drifted
	}
	return nil, held
}

func (s Sizer) requestEdits(in decision.Input, pending edits) (*state.SizeCall, decision.Result) {
	if why := in.Settings.Stopped(); why != "" && len(pending) > 0 {
		return nil, s.hold(in, pending, condition.EditStopped.With("why", why))
	}
	pending = dropSuperseded(in, pending)
	// Edits that are still held cut nothing. To judge them again could take an execution, and a long read, at every sweep.
	if why := whyHeld(in, pending); why == nil || !in.Told.Knows(s.about(pending, why)) {
		pending = dropUnsafeCuts(in, pending)
	}
	if len(pending) == 0 {
		in.Ended(condition.EditStopped) // All reasons for which an edit waits have one topic.
		return nil, decision.Result{}
	}
	if why := whyHeld(in, pending); why != nil {
		for _, e := range pending {
			e.field.Conflicted = e.field.Conflicted || why.Is(condition.EditConflict)
		}
		return nil, s.hold(in, pending, why)
	}

	live := in.ASG.Sizes
	chosen, call, _ := choose(live, pending)
	if call.Over(live) == live {
		for _, e := range chosen {
			e.field.Settle(e.SizeValue, true)
		}
		in.Tell(s.about(chosen, condition.NoChangeNeeded.With("sizes", live)))
		return nil, decision.Result{}
	}
	if in.Now.Before(s.RetryAt) {
		in.Show(s.refusal(pending))
		return nil, decision.Idle("The edit of %v is tried again after %s.", pending, phrase.Clock(s.RetryAt))
	}
	if chosen.resize().Desired != nil && s.RetryAt.IsZero() {
		s.Desired.HeldSince = time.Time{} // It must not lapse in mid-drain.
	}
	return newRequest(chosen, call, live), decision.Result{}
}

// whyHeld says why edits that would change an idle group are not applied, or returns nil.
func whyHeld(in decision.Input, pending edits) *condition.Condition {
	live := in.ASG.Sizes
	chosen, call, conflict := choose(live, pending)
	after, whyNot := call.Over(live), cannotRemove(in, chosen)
	switch {
	case conflict != nil:
		return condition.EditConflict.With("conflict", conflict, "sizes", live)
	case after == live:
		return nil
	case in.Settings.DryRun:
		return condition.DryRunEdit.With("edit", chosen, "before", live, "after", after)
	case Removes(in.ASG, call) && whyNot != "":
		return condition.EditCannotRemove.With("edit", chosen, "why", whyNot)
	}
	return nil
}

// cannotRemove says why some edits may remove no node, or "". An override that can't be read may be meant to keep them.
func cannotRemove(in decision.Input, es edits) string {
	if es.anyScheduled() && in.Settings.Unreadable(settings.Override) != "" {
		return "the setting override can't be read"
	}
	return in.Settings.CannotRemove()
}

// hold keeps edits back, and starts the time after which a desired lapses.
func (s Sizer) hold(in decision.Input, held edits, why *condition.Condition) decision.Result {
	s.startLapse(in)
	why = s.about(held, why)
	in.Found(why)
	return decision.Idle("%v", why)
}

// about gives a condition the arguments that name some edits, and the starts and ends of a schedule that are behind them.
func (s Sizer) about(es edits, c *condition.Condition) *condition.Condition {
	if es.anyScheduled() {
		c = c.And("entries", s.Schedule.Cause)
	}
	return c.And("edit", es, "id", es.id())
}

func (s Sizer) startLapse(in decision.Input) {
	if s.Desired.Waiting != "" && s.Desired.HeldSince.IsZero() {
		s.Desired.HeldSince = in.Now
	}
}

// Pending identifies the set of edits that are still to be applied. It is empty if there are none.
func (s Sizer) Pending(in decision.Input) string { return s.pending(in).id() }

// Defer keeps the edits of a group that can't take them now, and says why. It reports whether there are any.
func (s Sizer) Defer(in decision.Input, why string) bool {
	pending := s.pending(in)
	if len(pending) == 0 || in.AwaitQuiet().HasStep() {
		return len(pending) > 0
	}
	if in.Settings.Stopped() != "" || in.Settings.DryRun {
		s.startLapse(in)
	} else if !s.Desired.Conflicted && s.RetryAt.IsZero() {
		s.Desired.HeldSince = time.Time{} // Waiting for other work is not being held back.
	}
	in.Found(s.about(pending, condition.EditDeferred.With("why", why)))
	return true
}

// AbandonCuts settles those of a request's edits whose nodes could not be drained. The others still apply.
func (s Sizer) AbandonCuts(in decision.Input, r *state.SizeCall, why error) {
	cuts := s.cutsBelow(in, r, in.ASG.Sizes.Desired)
	how := s.abandon(in, cuts, in.ASG.Sizes.Desired, why.Error())
	in.Tell(condition.CutAbandoned.With("edit", cuts, "why", why, "how", how, "retries", s.GivenUp != nil))
}

func (s Sizer) cutsBelow(in decision.Input, r *state.SizeCall, nodes int) edits {
	return s.editsOf(in, r).where(func(e edit) bool { return e.name != settings.Min && e.Number < nodes })
}

// abandon gives some cuts up, and says how to ask for them again.
func (s Sizer) abandon(in decision.Input, cuts edits, kept int, why string) string {
	how := again(in, cuts[0])
	s.giveUp(in, cuts, kept, why)
	return how
}

// BySchedule reports whether a request comes from a schedule.
func (s Sizer) BySchedule(in decision.Input, r *state.SizeCall) bool {
	return s.editsOf(in, r).anyScheduled()
}

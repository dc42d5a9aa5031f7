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

// Request decides which sizes an idle group is asked for now: by its edits or, failing that, by drift that is to be reverted.
// If none, the result says why.
func (s Sizer) Request(in decision.Input) (*state.SizeCall, decision.Result) {
	s.startAfresh(in)
	if wait := s.FollowEntries(in); wait.HasStep() {
		return nil, wait
	}
	pending := s.pending(in)
	high, asked := pending.named(settings.Max)
	takesNodes := asked && high.scheduled() && high.period == nil && high.Number < in.ASG.Sizes.Desired
	if takesNodes && in.Settings.Stopped() == "" && !in.Settings.DryRun {
		s.letMaxFollow(in, high)
		s.conclude(in.ASG.Sizes)
		pending = s.pending(in)
	}
	if wait := in.AwaitQuiet(); wait.HasStep() && len(pending) > 0 {
		return nil, wait
	}
	request, held := s.requestEdits(in, pending)
	if request != nil {
		return request, decision.Result{}
	}
	s.checkGivenUp(in)
	revert, drifted := s.drift(in)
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
	if why := whyHeld(in, pending); !s.confirmed && (why == nil || !in.Told.Knows(s.about(pending, why))) {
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
		s.Applied(in, newRequest(chosen, call, live))
		s.conclude(live)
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

// cannotRemove says why some edits may remove no node, or "". An entry that can't be read may be meant to keep them.
func cannotRemove(in decision.Input, es edits) string {
	for _, setting := range settings.Schedules {
		if es.anyScheduled() && in.Settings.Unreadable(setting) != "" {
			return "the setting " + string(setting) + " can't be read"
		}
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
		c = c.And("entries", s.Cause)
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

// BySchedule reports whether a request comes from a schedule.
func BySchedule(r *state.SizeCall) bool { return editsOf(r.Edits, time.Time{}).anyScheduled() }

package sizing

import (
	"maps"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file remembers the cuts whose drain was given up, and asks for them again on a retry.

func (s Sizer) giveUp(in decision.Input, cuts edits, kept int, why string) {
	s.GivenUp = &state.GivenUp{Cuts: map[settings.Name]state.Cut{}, From: kept, Why: why, At: in.Now}
	for _, e := range cuts {
		cut := state.Cut{SizeValue: e.SizeValue, Before: *e.field}
		if e.scheduled {
			cut.Period = s.Schedule.Intent(e.name).Period
		}
		// The nodes of an update are remembered as its leftover, and a bound that an end could not lower is drift.
		if !e.takesBack && !e.ends {
			s.GivenUp.Cuts[e.name] = cut
		}
		e.field.Settle(e.SizeValue, false)
	}
	s.forgetUnwantedCuts(in)
}

// forgetUnwantedCuts drops each cut that the group has since made, or that nothing asks for any more.
func (s Sizer) forgetUnwantedCuts(in decision.Input) {
	g := s.GivenUp
	if g == nil {
		return
	}
	maps.DeleteFunc(g.Cuts, func(name settings.Name, cut state.Cut) bool {
		p := in.Settings.Source(name)
		withdrawn := p.Edit() != cut.Edit && (p.Name == "" || !p.Precedes(cut.Edit))
		if cut.Period != "" {
			withdrawn = in.Settings.Source(settings.Desired).Modified.After(g.At)
		}
		belowMin := in.Settings.Min != nil && *in.Settings.Min > cut.Number && cut.Period == ""
		overruled := belowMin || s.Schedule.Changed.After(g.At)
		return withdrawn || overruled || in.ASG.Sizes.Desired <= cut.Number
	})
	if len(g.Cuts) == 0 {
		s.GivenUp = nil
	}
}

// checkGivenUp finds the problem of a group that a drain has left larger than was asked.
func (s Sizer) checkGivenUp(in decision.Input) {
	s.forgetUnwantedCuts(in)
	if s.GivenUp == nil {
		return
	}
	g := s.GivenUp
	in.Show(condition.CutGivenUp.With("nodes", phrase.Count(g.Nodes(), "node"), "at", g.At, "why", phrase.Sentence(g.Why)))
}

// RetryCuts makes the cuts that had been given up by a time wait again, as if they had just been written.
func (s Sizer) RetryCuts(in decision.Input, asked time.Time) {
	s.forgetUnwantedCuts(in)
	if s.GivenUp == nil || s.GivenUp.At.After(asked) || in.Now.Sub(asked) > tooOld {
		return
	}
	for name, cut := range s.GivenUp.Cuts {
		if cut.Period != "" {
			*s.ByClock.Field(name) = state.SizeRecord{}
			s.entries().Reopen(name, cut.Period)
			continue
		}
		*s.Field(name) = cut.Before
		s.Field(name).Wait(cut.Edit)
	}
	s.GivenUp = nil
}

// TakeBack asks for the group to be drained down to some nodes, on the word of a retry.
func (s Sizer) TakeBack(in decision.Input, retry settings.Parameter, nodes int) {
	if in.Now.Sub(retry.Modified) <= tooOld && !s.Waiting() {
		s.Surplus = &state.Surplus{SizeValue: state.SizeValue{Edit: "retry-" + retry.Edit(), Number: nodes}, At: in.Now}
	}
}

// surplus is that request as an edit, if there is one.
func (s Sizer) surplus() edits {
	if s.Surplus == nil {
		return nil
	}
	r := s.Surplus
	return edits{{SizeValue: r.SizeValue, name: settings.Desired, at: r.At, field: &r.Field, source: "retry", takesBack: true}}
}

// withSurplus returns the request in place of no edits. Any other edit ends it, and it never removes a node undrained.
func (s Sizer) withSurplus(in decision.Input, pending edits) edits {
	r, live := s.Surplus, in.ASG.Sizes
	if r == nil || s.Sending != nil {
		return pending
	}
	possible := in.Settings.Drain && live.Min <= r.Number && r.Number < live.Desired
	lapsed := in.Now.Sub(r.At) > lapse && in.Settings.Stopped() != ""
	if len(pending) > 0 || s.surplus()[0].settled() || !possible || lapsed {
		s.Surplus = nil
		return pending
	}
	return s.surplus()
}

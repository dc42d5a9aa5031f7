package sizing

import (
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file remembers the cuts whose drain was given up, and asks for them again.

// An entry's cut is tried again after as long as it has been blocked, within these limits. Each try may move pods.
const (
	soonestTry = 5 * time.Minute
	latestTry  = time.Hour
)

// AbandonCuts gives up those of a request's edits whose nodes could not be drained. The others still apply.
func (s Sizer) AbandonCuts(in decision.Input, r *state.SizeCall, why error) {
	s.giveUp(in, cutsBelow(in, r, in.ASG.Sizes.Desired), in.ASG.Sizes.Desired, why.Error(), condition.CutAbandoned)
}

func cutsBelow(in decision.Input, r *state.SizeCall, nodes int) edits {
	return editsOf(r.Edits, in.Now).where(func(e edit) bool { return e.name != settings.Min && e.Number < nodes })
}

func (s Sizer) giveUp(in decision.Input, cuts edits, kept int, why string, kind *condition.Entry) {
	g := &state.GivenUp{Cuts: newRequest(cuts, cuts.resize(), in.ASG.Sizes).Edits, From: kept, Why: why, At: in.Now}
	byEntry := cuts.anyScheduled()
	repeated := byEntry && s.GivenUp != nil && maps.Equal(s.GivenUp.Cuts, g.Cuts)
	if repeated {
		g.At = s.GivenUp.At
	} else {
		in.Tell(kind.With("edit", cuts, "why", why, "how", again(in, cuts[0]), "retries", cuts[0].Source() == state.ByParameter,
			"scheduled", byEntry))
	}
	if byEntry {
		g.RetryAt = in.Now.Add(min(max(in.Now.Sub(g.At), soonestTry), latestTry))
	}
	s.passOver(&state.SizeCall{Edits: g.Cuts})
	// The extra nodes of an update are remembered as its leftover.
	if cuts[0].Source() != state.ByRetry {
		s.GivenUp = g
	}
}

// withRetries holds back an entry's cuts until their next try, and adds those that a retry has asked for if nothing else waits.
func (s Sizer) withRetries(in decision.Input, pending edits) edits {
	s.forgetUnwantedCuts(in, pending)
	g := s.GivenUp
	if g == nil {
		return pending
	}
	cuts := editsOf(g.Cuts, g.At)
	if !g.Retried() || in.Now.Before(g.RetryAt) {
		return pending.where(func(e edit) bool { return g.Cuts[e.name] != e.SizeValue })
	}
	if len(pending) > 0 {
		return pending
	}
	return cuts
}

// forgetUnwantedCuts drops each cut that the group has since made, or that nothing asks for any more.
func (s Sizer) forgetUnwantedCuts(in decision.Input, pending edits) {
	g, live := s.GivenUp, in.ASG.Sizes
	if g == nil || s.Sending != nil {
		return
	}
	maps.DeleteFunc(g.Cuts, func(name settings.Name, cut state.SizeValue) bool {
		p := in.Settings.Source(name)
		overruled := live.Desired <= cut.Number || live.Min > cut.Number || s.Changed.After(g.At)
		switch cut.Source() {
		case state.ByEntry:
			return !slices.ContainsFunc(pending, func(e edit) bool { return e.SizeValue == cut })
		case state.ByRetry:
			lapsed := in.Now.Sub(g.At) > lapse && in.Settings.Stopped() != ""
			return overruled || lapsed || len(pending) > 0 || !in.Settings.Drain
		default:
			rewritten := p.Edit() != cut.Edit && !p.Precedes(cut.Edit)
			return overruled || rewritten || p.Name == ""
		}
	})
	if len(g.Cuts) == 0 {
		s.GivenUp = nil
	} else if stopped := in.Settings.Stopped() != ""; stopped && in.Now.Sub(g.RetryAt) > lapse && !editsOf(g.Cuts, g.At).anyScheduled() {
		g.RetryAt = time.Time{} // A retry lapses as a desired does.
	}
}

// checkGivenUp finds the problem of a group that a drain has left larger than was asked.
func (s Sizer) checkGivenUp(in decision.Input) {
	if g := s.GivenUp; g != nil && g.Cuts[settings.Desired].Source() != state.ByRetry {
		in.Show(condition.CutGivenUp.With("nodes", phrase.Count(g.Nodes(), "node"), "at", g.At, "why", phrase.Sentence(g.Why),
			"scheduled", editsOf(g.Cuts, g.At).anyScheduled()))
	}
}

// RetryCuts asks at once for the cuts that had been given up by a time.
func (s Sizer) RetryCuts(in decision.Input, asked time.Time) {
	if g := s.GivenUp; g != nil && !g.At.After(asked) && in.Now.Sub(asked) <= tooOld {
		g.RetryAt = in.Now
	}
}

// TakeBack asks for the group to be drained down to some nodes, on the word of a retry.
func (s Sizer) TakeBack(in decision.Input, retry settings.Parameter, nodes int) {
	if in.Now.Sub(retry.Modified) <= tooOld && !s.Waiting() {
		cut := state.SizeValue{Edit: string(state.ByRetry) + retry.Edit(), Number: nodes}
		s.GivenUp = &state.GivenUp{Cuts: map[settings.Name]state.SizeValue{settings.Desired: cut}, From: nodes, At: in.Now, RetryAt: in.Now}
	}
}

package sizing

import (
	"maps"
	"time"

	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file remembers the cuts whose drain was given up, and asks for them again on a retry.

// GivenUp is the last drained scale-in, if it failed and is still wanted.
type GivenUp struct {
	Cuts map[settings.Name]Cut `json:"cuts"`
	// From is desired as the drain found it.
	From int       `json:"from"`
	Why  string    `json:"why"`
	At   time.Time `json:"at"`
}

// Cut is an edit of desired or max, with what it takes to make that wait again.
type Cut struct {
	Value
	// Before is the size's record from before the edit was passed over. Period is the ID of the schedule's, if one asked.
	Before Field  `json:"before,omitzero"`
	Period string `json:"period,omitempty"`
}

// Nodes is how many the group would be left with.
func (g *GivenUp) Nodes() int {
	nodes := g.From
	for _, cut := range g.Cuts {
		nodes = min(nodes, cut.Number)
	}
	return nodes
}

func (s *State) giveUp(in decision.Input, cuts edits, why error) {
	s.GivenUp = &GivenUp{Cuts: map[settings.Name]Cut{}, From: in.ASG.Sizes.Desired, Why: why.Error(), At: in.Now}
	for _, e := range cuts {
		cut := Cut{Value: e.Value, Before: *e.field}
		if e.scheduled {
			cut.Period = s.Schedule.Intent(e.name).Period
		}
		// The nodes of an update are remembered as its leftover, and a bound that an end could not lower is drift.
		if !e.takesBack && !e.ends {
			s.GivenUp.Cuts[e.name] = cut
		}
		e.field.settle(e.Value, false)
	}
	s.forgetUnwantedCuts(in)
}

// forgetUnwantedCuts drops each cut that the group has since made, or that nothing asks for any more.
func (s *State) forgetUnwantedCuts(in decision.Input) {
	g := s.GivenUp
	if g == nil {
		return
	}
	maps.DeleteFunc(g.Cuts, func(name settings.Name, cut Cut) bool {
		p := in.Settings.Source(name)
		withdrawn := p.Edit() != cut.Edit && (p.Name == "" || !p.Precedes(cut.Edit))
		if cut.Period != "" {
			withdrawn = in.Settings.Source(settings.Desired).Modified.After(g.At)
		}
		overruled := s.Schedule.Changed.After(g.At) || in.Settings.Min != nil && *in.Settings.Min > cut.Number && cut.Period == ""
		return withdrawn || overruled || in.ASG.Sizes.Desired <= cut.Number
	})
	if len(g.Cuts) == 0 {
		s.GivenUp = nil
	}
}

// checkGivenUp finds the problem of a group that a drain has left larger than was asked.
func (s *State) checkGivenUp(in decision.Input) {
	if s.forgetUnwantedCuts(in); s.GivenUp == nil {
		return
	}
	p := decision.NewProblem(decision.Blocked, "The scale-in to %s was given up on %s", phrase.Count(s.GivenUp.Nodes(), "node"),
		phrase.Clock(s.GivenUp.At))
	p.Detail = phrase.Sentence(s.GivenUp.Why)
	in.Found(p.Run("retry %v", in.Ref).Advise("First clear what held the drain."))
}

// RetryCuts makes the cuts that had been given up by a time wait again, as if they had just been written.
func (s *State) RetryCuts(in decision.Input, asked time.Time) {
	if s.forgetUnwantedCuts(in); s.GivenUp == nil || s.GivenUp.At.After(asked) || in.Now.Sub(asked) > tooOld {
		return
	}
	for name, cut := range s.GivenUp.Cuts {
		if cut.Period != "" {
			*s.ByClock.Field(name) = Field{}
			s.Schedule.Reopen(name, cut.Period)
			continue
		}
		*s.Field(name) = cut.Before
		s.Field(name).wait(cut.Edit)
	}
	s.GivenUp = nil
}

// Surplus is a request to drain and remove the extra nodes that an update has left. It counts as an edit of desired.
type Surplus struct {
	Value
	At    time.Time `json:"at"`
	Field Field     `json:"field,omitzero"`
}

// TakeBack asks for the group to be drained down to some nodes, on the word of a retry.
func (s *State) TakeBack(in decision.Input, retry settings.Parameter, nodes int) {
	if in.Now.Sub(retry.Modified) <= tooOld && !s.Waiting() {
		s.Surplus = &Surplus{Value: Value{"retry-" + retry.Edit(), nodes}, At: in.Now}
	}
}

// surplus is that request as an edit, if there is one.
func (s *State) surplus() edits {
	if s.Surplus == nil {
		return nil
	}
	return edits{{Value: s.Surplus.Value, name: settings.Desired, at: s.Surplus.At, field: &s.Surplus.Field, source: "retry", takesBack: true}}
}

// withSurplus returns the request in place of no edits. Any other edit ends it, and it never removes a node undrained.
func (s *State) withSurplus(in decision.Input, pending edits) edits {
	if r := s.Surplus; r == nil || s.Sending != nil {
		return pending
	} else if live := in.ASG.Sizes; len(pending) > 0 || s.surplus()[0].settled() || !in.Settings.Drain ||
		live.Desired <= r.Number || live.Min > r.Number || in.Now.Sub(r.At) > lapse && in.Settings.Stopped() != "" {
		s.Surplus = nil
		return pending
	}
	return s.surplus()
}

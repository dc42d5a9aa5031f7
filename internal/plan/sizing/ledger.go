package sizing

import (
	"cmp"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// This file knows a group's own sizes, and records what nodetend has written in their place.

// raiseKept is how long the nodes that an entry has added do not count as the group's own. By then people rely on them.
const raiseKept = 24 * time.Hour

var bounds = []settings.Name{settings.Min, settings.Max}

// Sizer decides about a group's sizes, and keeps their ledger.
type Sizer struct {
	*state.Ledger
	leftover *state.Leftover
	// update is the change of nodes that is under way, or nil.
	update *state.Operation
	// confirmed is set in the preview of edits that will be written as cuts.
	confirmed bool
}

// New returns the Sizer of a group's state, during an operation or with nil for none.
func New(stored *state.State, op *state.Operation) Sizer {
	s := Sizer{Ledger: &stored.Ledger, leftover: &stored.Leftover}
	if op.ReplacesNodes() && op.KeepsEdits() {
		s.update = op
	}
	return s
}

func sizeOf(sizes group.Sizes, name settings.Name) int {
	return map[settings.Name]int{settings.Min: sizes.Min, settings.Desired: sizes.Desired, settings.Max: sizes.Max}[name]
}

func has(r group.Resize, name settings.Name, number int) bool {
	size := *settings.SizeIn(&r, name)
	return size != nil && *size == number
}

// plain returns the group's sizes without what any update has added.
func (s Sizer) plain(live group.Sizes) group.Sizes {
	if s.update != nil {
		live.Min, live.Max = s.update.Sizes.Min, s.update.Sizes.Max
	}
	return s.leftover.Without(live)
}

// ours reports whether a size is still as nodetend wrote it for an entry.
func (s Sizer) ours(name settings.Name, live group.Sizes) bool {
	// A cut may leave some of an update's extra nodes, which what it wrote then includes.
	partOfThem := name == settings.Desired && has(s.Written.Wrote, name, live.Desired)
	return partOfThem || has(s.Written.Wrote, name, sizeOf(s.plain(live), name))
}

// lowered reports whether entries have taken nodes that they have yet to give back.
func (s Sizer) lowered() bool {
	w := s.Written
	return w.Wrote.Desired != nil && *w.Wrote.Desired < *w.Own.Desired
}

// Own returns the sizes that the group would have with no entry and no update. A size that someone has changed since is theirs.
func (s Sizer) Own(live group.Sizes) group.Sizes {
	own, was := s.plain(live), s.Written.Own
	switch low, high := s.ours(settings.Min, live), s.ours(settings.Max, live); {
	case low && high:
		own.Min, own.Max = *was.Min, *was.Max
	case low:
		own.Min = min(*was.Min, own.Max)
	case high:
		own.Max = max(*was.Max, own.Min)
	}
	if s.ours(settings.Desired, live) {
		own.Desired = *was.Desired
	} else if was.Desired != nil {
		own.Desired = max(own.Desired, *was.Desired) // What an autoscaler does at night is no reason to have fewer by day.
	}
	return own
}

func (s Sizer) record(name settings.Name, wrote, own *int) {
	*settings.SizeIn(&s.Written.Wrote, name), *settings.SizeIn(&s.Written.Own, name) = wrote, own
}

// settle takes in a call that has been applied.
func (s Sizer) settle(r *state.SizeCall) {
	// One of the group's own bounds must fit the other as this call leaves that, if someone has written both.
	written := editsOf(r.Edits, time.Time{}).where(func(e edit) bool { return e.Source() == state.ByParameter && e.name != settings.Desired })
	own, after, g := s.Own(written.resize().Over(r.Before)), r.After(), combine(s.Entries)
	if after.Desired != r.Before.Desired && BySchedule(r) {
		s.record(settings.Desired, &after.Desired, &own.Desired)
	}
	for name, value := range r.Edits {
		partlyMade := name != settings.Min && value.Number < after.Desired
		// A revert puts the entry's bound back. The one that it replaces must not become the group's own.
		reverted := name != settings.Desired && has(s.Written.Given, name, value.Number) && has(s.Written.Wrote, name, value.Number)
		if partlyMade {
			continue
		}
		if wanted := g.of(name); wanted.period != nil {
			*settings.SizeIn(&s.Written.Given, name) = &wanted.number
		}
		switch name {
		case settings.Max:
			s.leftover.Max = nil
		case settings.Desired:
			s.leftover.Nodes = nil
		}
		if value.Source() == state.ByEntry && !reverted {
			s.record(name, &value.Number, new(sizeOf(own, name)))
		} else if value.Source() == state.ByParameter {
			s.Field(name).Settle(value, true)
			// Someone who writes desired under an entry's low max can't ask for more, and so does not speak for the time after it.
			if name != settings.Desired || !g.caps(own.Desired) {
				s.record(name, nil, nil)
			}
		}
	}
}

// conclude closes the starts and ends once they ask for nothing more, and forgets what no end will have to undo.
func (s Sizer) conclude(live group.Sizes) {
	if len(s.scheduled(live)) > 0 {
		return
	}
	g, own := combine(s.Entries), s.Own(live)
	if g.desired.period != nil {
		s.Written.Given.Desired = &g.desired.number
	}
	s.Cause, s.Starting = "", ""
	// An update that was first seen half way has no sure sizes.
	if s.update != nil {
		return
	}
	for _, name := range bounds {
		if g.bound(name, sizeOf(own, name)).period == nil {
			s.record(name, nil, nil)
		}
	}
	holdsDesired := g.desired.period != nil || g.caps(own.Desired)
	stillRaised := s.ours(settings.Desired, live) && *s.Written.Wrote.Desired > own.Desired
	if !holdsDesired && !stillRaised {
		// An update's extra nodes have stood in for those that the end would have given back.
		if left := s.leftover.Nodes; left != nil && s.lowered() {
			left.Wanted = max(left.Wanted, *s.Written.Own.Desired)
		}
		s.record(settings.Desired, nil, nil)
	}
	if len(s.Entries) == 0 && s.Written.Wrote == (group.Resize{}) {
		s.Written = state.Written{}
	}
}

func (s Sizer) forgetOldRaise(now time.Time) {
	if !s.Scheduled() && now.Sub(s.Changed) > raiseKept {
		s.Written = state.Written{}
	}
}

// MoveTo hands the ledger on to the node group that nodetend has made in place of this one, with the same sizes.
func (s Sizer) MoveTo(arn string) {
	if s.Written.Group != "" {
		s.Written.Group = arn
	}
}

// startAfresh gives the entries' sizes to a group that someone has made again. Nothing of the old one's is put back.
func (s Sizer) startAfresh(in decision.Input) {
	if s.Written.Group == "" || s.Written.Group == in.Group.ARN {
		return
	}
	entries := s.Entries
	s.Written, s.Entries, s.Cause = state.Written{}, nil, ""
	s.enter(entries, s.Changed)
}

// letMaxFollow leaves max raised while an autoscaler's nodes need it, as after an update. So no end removes a node.
func (s Sizer) letMaxFollow(in decision.Input, e edit) {
	live := in.ASG.Sizes
	s.record(settings.Max, &e.Number, new(s.Own(live).Max))
	s.leftover.Max = &state.LeftoverMax{ASG: in.ASG.Name, Before: e.Number, Raised: live.Max, Follows: true}
	in.Tell(condition.MaxFollows.With("entries", cmp.Or(s.Cause, "an edit of max"), "nodes", live.Desired, "want", e.Number))
}

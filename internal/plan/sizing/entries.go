package sizing

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file says which entries of a schedule are in force, and which sizes they give.

const (
	// spacing is the least time between two changes of the entries in force. For that long
	// Parameter Store may still show an older schedule, which would end an entry and start it again.
	spacing = 30 * time.Second
	// bridge is the longest gap through which an entry lasts until the next, as from 23:59 to 00:00.
	bridge = 2 * time.Minute
)

// FollowEntries takes in the starts and ends that are due. It waits if it can't yet, since the edits may then be outdated.
func (s Sizer) FollowEntries(in decision.Input) decision.Result {
	if s.Sending != nil || !s.HasEntries(in.Settings) {
		return decision.Result{}
	}
	current := s.inForce(in.Settings, in.ASG.Sizes, in.Now, in.Facts.TableCreated)
	if len(without(current, s.Entries))+len(without(s.Entries, current)) > 0 {
		if wait := in.AwaitQuiet(); wait.HasStep() {
			return wait
		} else if in.Now.Sub(s.Changed) < spacing {
			return decision.Wait(machine.WaitForEdits, decision.PollFast, "another entry has only just started or ended")
		}
	}
	s.enter(current, in.Now)
	s.Written.Group = cmp.Or(s.Written.Group, in.Group.ARN)
	idle := s.Written.Group == in.Group.ARN && in.Group.Status.Idle()
	if idle || s.update != nil {
		s.conclude(in.ASG.Sizes)
	}
	return decision.Result{}
}

// HasEntries reports whether the group has entries, or one to end.
func (s Sizer) HasEntries(values settings.Settings) bool {
	written := values.Enroll && len(values.Schedule)+len(values.Override) > 0
	return written || s.Scheduled()
}

// inForce lists the periods that count at a moment, the winner last.
func (s Sizer) inForce(values settings.Settings, live group.Sizes, now time.Time, tableCreated func() time.Time) []settings.Period {
	var current, coming []settings.Period
	for _, p := range slices.Concat(values.Periods(settings.Schedule, now), values.Periods(settings.Override, now)) {
		// A new stack cuts no group in mid-period, on the word of a value that it has found.
		found := func() bool {
			return p.From.Before(tableCreated()) && values.Source(p.Setting).Modified.Before(tableCreated())
		}
		if p.From.After(now) {
			coming = append(coming, p)
		} else if index(s.Entries, p) >= 0 || !found() {
			current = append(without(current, []settings.Period{p}), p)
		}
	}
	// An entry that outlasts its period or its value keeps its place among the others.
	place := 0
	for _, p := range s.Entries {
		ended := !p.Until.After(now)
		bridged := ended && slices.ContainsFunc(coming, func(next settings.Period) bool { return next.From.Sub(p.Until) <= bridge })
		safelyOver := ended && s.endOnlyAdds(p, live)
		unsure := values.Unreadable(p.Setting) != "" && !safelyOver
		if at := index(current, p); at >= 0 {
			place = at + 1
		} else if bridged || unsure {
			current, place = slices.Insert(current, place, p), place+1
		}
	}
	slices.SortStableFunc(current, func(a, b settings.Period) int {
		return slices.Index(settings.Schedules, a.Setting) - slices.Index(settings.Schedules, b.Setting)
	})
	return current
}

// endOnlyAdds reports whether the end of an entry can cost the group no node, whatever its value was meant to say.
func (s Sizer) endOnlyAdds(p settings.Period, live group.Sizes) bool {
	own := s.Own(live)
	during := p.Sizes.Over(own)
	raisesNoBound := during.Min <= own.Min && during.Max <= own.Max
	return raisesNoBound || s.lowered()
}

// enter makes some periods the ones in force.
func (s Sizer) enter(current []settings.Period, now time.Time) {
	started, ended := without(current, s.Entries), without(s.Entries, current)
	s.forgetOldRaise(now)
	s.Entries = current
	g := combine(current)
	for _, name := range settings.Sizes {
		if g.of(name).period == nil {
			*settings.SizeIn(&s.Written.Given, name) = nil
		}
	}
	if len(started)+len(ended) == 0 {
		return
	}
	s.Changed, s.Cause, s.RetryAt, s.Refusal = now, cause(started, ended), time.Time{}, ""
	if winner := g.desired.period; winner != nil && index(started, *winner) >= 0 {
		s.Starting = winner.ID()
	}
}

func index(periods []settings.Period, p settings.Period) int {
	id := p.ID()
	return slices.IndexFunc(periods, func(other settings.Period) bool { return other.ID() == id })
}

func without(periods, others []settings.Period) []settings.Period {
	return slices.DeleteFunc(slices.Clone(periods), func(p settings.Period) bool { return index(others, p) >= 0 })
}

func cause(started, ended []settings.Period) string {
	var parts []string
	for _, p := range ended {
		parts = append(parts, "the end of "+p.String())
	}
	for _, p := range started {
		parts = append(parts, "the start of "+p.String())
	}
	if len(parts) == 2 {
		return strings.Join(parts, " and ")
	}
	return phrase.List(parts)
}

// size is a number, and the period that gives it, if one does.
type size struct {
	number int
	period *settings.Period
}

// atMost lowers a size to a limit that is given, which then answers for it.
func (s size) atMost(limit size) size {
	if limit.period != nil && limit.number < s.number {
		return limit
	}
	return s
}

func (s size) atLeast(limit size) size {
	if limit.period != nil && limit.number > s.number {
		return limit
	}
	return s
}

// given are the sizes of all the entries in force.
type given struct{ min, desired, max size }

func (g given) of(name settings.Name) size {
	return []size{g.min, g.desired, g.max}[slices.Index(settings.Sizes, name)]
}

// combine lets each period win over those before it. Their other sizes move as little as it takes to fit.
func combine(periods []settings.Period) (g given) {
	for _, p := range periods {
		of := func(number *int) size {
			if number == nil {
				return size{}
			}
			return size{*number, &p}
		}
		own := given{of(p.Sizes.Min), of(p.Sizes.Desired), of(p.Sizes.Max)}
		g.min = own.fit(settings.Min, g.min)
		if g.max.period != nil {
			g.max = own.fit(settings.Max, g.max)
		}
		if g.desired.period != nil {
			g.desired.number = g.desired.atLeast(own.min).atMost(own.max).number
		}
		g = given{cmp.Or(own.min, g.min), cmp.Or(own.desired, g.desired), cmp.Or(own.max, g.max)}
	}
	return g
}

// fit moves a bound as far as the given sizes need.
func (g given) fit(name settings.Name, bound size) size {
	if name == settings.Min {
		return bound.atMost(g.desired).atMost(g.max)
	}
	return bound.atLeast(g.desired).atLeast(g.min)
}

// bound is what the entries make of a group's own min or max.
func (g given) bound(name settings.Name, own int) size {
	return cmp.Or(g.of(name), g.fit(name, size{number: own}))
}

// caps reports whether an entry's max is below a number of nodes.
func (g given) caps(nodes int) bool { return g.max.period != nil && g.max.number < nodes }

// ForEnd returns the settings under which an entry is ended, even if deleting it has left the group with no parameter.
func ForEnd(stored *state.State, values settings.Settings) settings.Settings {
	if stored.EndsAnEntry() && !values.MayBeEnrolled() && values.Source(settings.Enroll).Name == "" {
		values.Enroll = true
	}
	return values
}

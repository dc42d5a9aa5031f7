// Package schedule turns the starts and ends of a group's entries into sizes to ask for. Package sizing applies those like any edit.
package schedule

import (
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// spacing is the least time between two changes of the entries in force. For that long
// Parameter Store may still show an older schedule, which would end an entry and start it again.
const spacing = 30 * time.Second

// Entries follows a group's schedule, and keeps the entries that are in force.
type Entries struct{ *state.Schedule }

// Input is what a schedule is followed by.
type Input struct {
	Now      time.Time
	Settings settings.Settings
	// Sizes are the group's, without the extra nodes of any work. OwnMax is without a surge that an update has left behind, too.
	Sizes  group.Sizes
	OwnMax int
	// Parameters are the bounds that an end returns to. Waiting are the parameters' edits that have yet to be applied.
	Parameters, Waiting group.Resize
	// Quiet is false while the parameters are still being edited.
	Quiet        bool
	TableCreated func() time.Time
}

// Follow brings the intents up to date. It reports false if a start or an end is due, and must wait a few seconds.
func (s Entries) Follow(in Input) bool {
	s.conclude()
	current := s.current(in)
	started, ended := without(current, s.Periods), without(s.Periods, current)
	if len(started)+len(ended) > 0 {
		if !in.Quiet || in.Now.Sub(s.Changed) < spacing {
			return false
		}
		s.Changed, s.Cause = in.Now, cause(started, ended)
		s.handOver(current, ended)
	}
	s.Periods = current

	given := combine(s.Periods)
	s.askBounds(in, given)
	s.askDesired(in, given)
	s.conclude()
	drainedBefore := s.Drain && !in.Settings.Enroll
	s.Drain = s.Active() && (in.Settings.Drain || drainedBefore)
	return true
}

// current are the periods in force now, with what is known of them.
func (s Entries) current(in Input) (current []state.EntryInForce) {
	for _, setting := range settings.Schedules {
		if in.Settings.Unreadable(setting) != "" {
			current = append(current, slices.DeleteFunc(slices.Clone(s.Periods), func(p state.EntryInForce) bool { return p.Setting != setting })...)
			continue
		}
		for _, found := range in.Settings.Periods(setting, in.Now) {
			p := state.EntryInForce{Starting: true}
			if i := index(s.Periods, found.ID()); i >= 0 {
				p = s.Periods[i]
			} else if found.From.After(in.Now) || predatesStack(in, found) {
				continue
			}
			p.Period = found
			current = append(without(current, []state.EntryInForce{p}), p)
		}
	}
	return current
}

// predatesStack keeps a new stack from cutting a group in mid-period, on the word of a value that it has found.
func predatesStack(in Input, p settings.Period) bool {
	created := in.TableCreated()
	return p.From.Before(created) && in.Settings.Source(p.Setting).Modified.Before(created)
}

// handOver passes on what the ended periods leave undone.
func (s Entries) handOver(current, ended []state.EntryInForce) {
	// A raise that is still waiting is judged afresh, as if its period had just ended.
	ended = append(ended, state.EntryInForce{LoweredFrom: s.RaiseTo})
	s.RaiseTo = 0
	for _, old := range ended {
		raiseTo := old.LoweredFrom
		for i := range current {
			p := &current[i]
			desired, limit := p.Sizes.Desired, p.Sizes.Max
			// An entry that was edited in mid-period does not undo the autoscaler's work with the same desired again.
			if p.Starting && old.DesiredDone && p.From.Equal(old.From) && desired != nil && *desired == *old.Sizes.Desired {
				p.DesiredDone = true
			}
			// An entry that keeps the group below its old size takes over the duty to bring that back.
			if desired != nil && (p.Starting || !p.DesiredDone || !p.From.Before(old.From)) {
				p.LoweredFrom, raiseTo = max(p.LoweredFrom, old.LoweredFrom), min(raiseTo, *desired)
			} else if limit != nil && *limit < old.LoweredFrom {
				p.LoweredFrom = max(p.LoweredFrom, old.LoweredFrom)
			}
		}
		s.RaiseTo = max(s.RaiseTo, raiseTo)
	}
}

// conclude closes a start or an end once none of its sizes is waiting.
func (s Entries) conclude() {
	if s.Open() {
		return
	}
	s.Cause = ""
	for i := range s.Periods {
		s.Periods[i].Starting = false
	}
}

// Applied notes what a call for the intents has done to desired.
func (s Entries) Applied(before, after group.Sizes) {
	for i := range s.Periods {
		switch p := &s.Periods[i]; {
		case !p.Starting:
		case after.Desired < before.Desired:
			p.LoweredFrom = max(p.LoweredFrom, before.Desired)
		case after.Desired >= p.LoweredFrom:
			p.LoweredFrom = 0
		}
	}
}

func index(periods []state.EntryInForce, id string) int {
	return slices.IndexFunc(periods, func(p state.EntryInForce) bool { return p.ID() == id })
}

func without(periods, others []state.EntryInForce) []state.EntryInForce {
	return slices.DeleteFunc(slices.Clone(periods), func(p state.EntryInForce) bool { return index(others, p.ID()) >= 0 })
}

func cause(started, ended []state.EntryInForce) string {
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

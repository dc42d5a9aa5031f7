// Package schedule turns the starts and ends of a group's entries into sizes to ask for. Package sizing applies those like any edit.
package schedule

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// spacing is the least time between two changes of the entries in force. For that long
// Parameter Store may still show an older schedule, which would end an entry and start it again.
const spacing = 30 * time.Second

// State is the entries in force, and what they ask of the group.
type State struct {
	// Periods are in order of precedence. The last wins.
	Periods []Period `json:"periods,omitempty"`

	Min     *Intent `json:"min,omitempty"`
	Desired *Intent `json:"desired,omitempty"`
	Max     *Intent `json:"max,omitempty"`
	// RaiseTo is the desired that an end has yet to bring back.
	RaiseTo int `json:"raiseTo,omitempty"`

	// Changed is when an entry last started or ended. Cause names those entries until their sizes are settled.
	Changed time.Time `json:"changed,omitzero"`
	Cause   string    `json:"cause,omitempty"`
	// Drain is kept for an end that comes after the group's parameters were deleted.
	Drain bool `json:"drain,omitempty"`
}

// Period is an entry in force.
type Period struct {
	settings.Period
	// Starting is set until the sizes of its start are settled, and DesiredDone once its desired is.
	Starting    bool `json:"starting,omitempty"`
	DesiredDone bool `json:"desiredDone,omitempty"`
	// Hidden is set if another entry's desired was applied in place of this one's, which then removes no node.
	Hidden bool `json:"hidden,omitempty"`
	// LoweredFrom is the desired that its end brings back.
	LoweredFrom int `json:"loweredFrom,omitempty"`
}

func (p Period) String() string {
	return fmt.Sprintf("the %s entry %s", p.Setting, phrase.Quote(p.Entry))
}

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

// Active reports whether an entry is in force, or has yet to be ended.
func (s *State) Active() bool {
	return len(s.Periods) > 0 || s.Min != nil || s.Desired != nil || s.Max != nil
}

// Follow brings the intents up to date. It reports false if a start or an end is due, and must wait a few seconds.
func (s *State) Follow(in Input) bool {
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
	s.Drain = s.Active() && (in.Settings.Drain || s.Drain && !in.Settings.Enroll)
	return true
}

// current are the periods in force now, with what is known of them.
func (s *State) current(in Input) (current []Period) {
	for _, setting := range settings.Schedules {
		if in.Settings.Unreadable(setting) != "" {
			current = append(current, slices.DeleteFunc(slices.Clone(s.Periods), func(p Period) bool { return p.Setting != setting })...)
			continue
		}
		for _, found := range in.Settings.Periods(setting, in.Now) {
			p := Period{Starting: true}
			if i := index(s.Periods, found.ID()); i >= 0 {
				p = s.Periods[i]
			} else if found.From.After(in.Now) || predatesStack(in, found) {
				continue
			}
			p.Period = found
			current = append(without(current, []Period{p}), p)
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
func (s *State) handOver(current, ended []Period) {
	// A raise that is still waiting is judged afresh, as if its period had just ended.
	ended = append(ended, Period{LoweredFrom: s.RaiseTo})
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
func (s *State) conclude() {
	if s.Open() {
		return
	}
	s.Cause = ""
	for i := range s.Periods {
		s.Periods[i].Starting = false
	}
}

// Applied notes what a call for the intents has done to desired.
func (s *State) Applied(before, after group.Sizes) {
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

func index(periods []Period, id string) int {
	return slices.IndexFunc(periods, func(p Period) bool { return p.ID() == id })
}

func without(periods, others []Period) []Period {
	return slices.DeleteFunc(slices.Clone(periods), func(p Period) bool { return index(others, p.ID()) >= 0 })
}

func cause(started, ended []Period) string {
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

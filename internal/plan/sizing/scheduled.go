package sizing

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/sizing/schedule"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// This file makes a schedule one more source of edits.

// FollowSchedule takes in the starts and ends that are due. ownMax is the group's max without an update's surge.
// It waits if one of them can't be taken in yet, since the edits that there are may then be outdated.
func (s Sizer) FollowSchedule(in decision.Input, ownMax int) decision.Result {
	if s.Sending != nil || !s.Scheduled(in.Settings) {
		return decision.Result{}
	}
	s.tellSchedule(in)
	followed := s.entries().Follow(schedule.Input{
		Now: in.Now, Settings: in.Settings, Sizes: in.ASG.Sizes, OwnMax: ownMax, Parameters: s.returnTo(in),
		Waiting: s.pendingParameters(in).resize(), Quiet: !in.AwaitQuiet().HasStep(), TableCreated: in.Facts.TableCreated,
	})
	for _, name := range settings.Sizes {
		if s.Schedule.Intent(name) == nil {
			*s.ByClock.Field(name) = state.SizeRecord{}
		}
	}
	if wait := in.AwaitQuiet(); followed {
		return decision.Result{}
	} else if wait.HasStep() {
		return wait
	}
	return decision.Wait(machine.WaitForEdits, decision.PollFast, "another entry has only just started or ended")
}

// Scheduled reports whether the group has entries, or one to end.
func (s Sizer) Scheduled(values settings.Settings) bool {
	hasEntries := values.Enroll && len(values.Schedule)+len(values.Override) > 0
	return hasEntries || s.Schedule.Active()
}

// ForEnd returns the settings under which an entry is ended, even if deleting it has left the group with no parameter.
func (s Sizer) ForEnd(values settings.Settings) settings.Settings {
	if s.Schedule.Active() && !values.MayBeEnrolled() && values.Source(settings.Enroll).Name == "" {
		values.Enroll, values.Drain = true, values.Drain || s.Schedule.Drain
	}
	return values
}

// tellSchedule tells it which of its intents are settled. The end that returns a bound settles its parameter too.
func (s Sizer) tellSchedule(in decision.Input) {
	parameters := s.parameters(in)
	for _, e := range s.intents().where(edit.settled) {
		if p, found := parameters.named(e.name); found && e.ends && e.name != settings.Desired && p.Number == e.Number {
			p.field.Settle(p.SizeValue, e.field.InForce)
		}
		s.entries().Settle(e.name, e.field.InForce)
	}
}

// returnTo are the parameters' bounds. One that was never in force is left out if it is older than the table and would lower
// anything, or if it would remove nodes that it has not been cleared to.
func (s Sizer) returnTo(in decision.Input) group.Resize {
	return s.parameters(in).where(func(e edit) bool {
		intent := s.Schedule.Intent(e.name)
		if e.name == settings.Desired || intent == nil || s.conflict(in, e) != nil {
			return false
		}
		removes := e.name == settings.Max && e.Number < in.ASG.Sizes.Desired
		uncleared := removes && (e.first() || e.settled())
		if e.Number >= intent.Before || e.field.InForce {
			return true
		}
		return !uncleared && !e.olderThanTable(in)
	}).resize()
}

// conflict says why no end can return to a bound that has been written. A bound that is only remembered would give way to it.
func (s Sizer) conflict(in decision.Input, e edit) error {
	bounds := group.Resize{Min: in.Settings.Min, Max: in.Settings.Max}
	if s.Schedule.Min == nil {
		bounds.Min = cmp.Or(bounds.Min, &in.ASG.Sizes.Min)
	}
	if s.Schedule.Max == nil {
		bounds.Max = cmp.Or(bounds.Max, &in.ASG.Sizes.Max)
	}
	if e.settled() && e.field.InForce {
		return nil
	}
	if e.olderThanTable(in) && e.Number == s.Schedule.Intent(e.name).Before {
		return nil
	}
	return bounds.Contradiction()
}

// intents are the sizes that the schedule asks for.
func (s Sizer) intents() (es edits) {
	for _, name := range settings.Sizes {
		intent := s.Schedule.Intent(name)
		if intent == nil {
			continue
		}
		value := state.SizeValue{Edit: intent.ID, Number: intent.Number}
		e := edit{SizeValue: value, name: name, at: intent.At, field: s.ByClock.Field(name), scheduled: true}
		if period, found := s.entries().Asker(intent); found {
			e.source = period.String()
		} else {
			e.source, e.ends = "the end of an entry", true
		}
		es = append(es, e)
	}
	return es
}

// overridden returns the parameters' edits with the schedule's in their place. Those wait, and are told so.
func (s Sizer) overridden(in decision.Input, parameters edits) edits {
	intents := s.intents()
	for _, intent := range intents {
		if !intent.settled() && intent.field.Waiting != intent.Edit {
			s.see(intent)
		}
		switch e, found := parameters.named(intent.name); {
		case !found || intent.ends:
		case e.name != settings.Desired && s.conflict(in, e) != nil:
			// The other bound may be about to follow.
			if !in.AwaitQuiet().HasStep() {
				why := fmt.Sprintf("%v; until that is put right, the entry in force ends with the %s from before it", s.conflict(in, e), e.name)
				in.Reject(condition.ScheduleArea, settings.Rejection{Parameter: in.Settings.Source(e.name), Why: why})
			}
		case e.name != settings.Desired && !e.olderThanTable(in):
			period, _ := s.entries().Asker(s.Schedule.Intent(e.name))
			in.Found(condition.EditOverridden.With("edit", e, "id", e.Edit, "entry", period, "end", period.Until,
				"size", e.name, "value", intent.Number))
		case e.name != settings.Desired || intent.settled():
		case e.at.After(intent.at):
			intent.field.Settle(intent.SizeValue, false)
		default:
			e.field.Settle(e.SizeValue, false)
			in.Tell(condition.EditSuperseded.With("edit", e, "entry", intent.source))
		}
	}
	// A desired is asked for once, so a settled one stands in for nothing.
	intents = intents.where(func(e edit) bool { return e.name != settings.Desired || !e.settled() })
	return parameters.under(intents).where(func(e edit) bool { return !e.settled() })
}

// under returns the edits with others in their place, in the order min, desired, max.
func (es edits) under(others edits) (all edits) {
	for _, name := range settings.Sizes {
		if e, found := slices.Concat(others, es).named(name); found {
			all = append(all, e)
		}
	}
	return all
}

func (es edits) anyScheduled() bool {
	return slices.ContainsFunc(es, func(e edit) bool { return e.scheduled })
}

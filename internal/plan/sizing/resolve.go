package sizing

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// This file turns the parameters, the entries and a retry into the sizes that are wanted.

// pending returns the edits that are still to be applied, at most one for each size.
func (s Sizer) pending(in decision.Input) edits {
	live := in.ASG.Sizes
	parameters := s.takeOwnBounds(in, s.pendingParameters(in))
	scheduled := s.scheduled(live)
	mine, written := parameters.named(settings.Desired)
	if theirs, asked := scheduled.named(settings.Desired); written && asked {
		after := parameters.under(scheduled).resize().Over(live)
		switch {
		case theirs.period != nil && !mine.at.After(s.Changed):
			mine.field.Settle(mine.SizeValue, false)
			in.Tell(condition.EditSuperseded.With("edit", mine, "entry", theirs.period))
		case after.Min <= mine.Number && mine.Number <= after.Max:
			scheduled = scheduled.under(edits{mine})
		}
	}
	return s.withRetries(in, parameters.under(scheduled).where(func(e edit) bool { return !e.settled() }))
}

// scheduled returns what the entries in force, and the ends of earlier ones, still ask of a group.
func (s Sizer) scheduled(live group.Sizes) (es edits) {
	g, own, plain := combine(s.Entries), s.Own(live), s.plain(live)
	for _, name := range bounds {
		to, isGiven := g.bound(name, sizeOf(own, name)), g.of(name).period != nil
		// Between a start and an end, a bound that someone else has moved is drift, and is not fitted again.
		mayMove := s.Cause != "" || s.ours(name, live)
		asked := mayMove && to.number != sizeOf(plain, name)
		if isGiven {
			asked = !has(s.Written.Given, name, to.number)
		}
		if asked {
			es = append(es, s.byEntry(name, to.number, g.of(name).period))
		}
	}
	if desired, asked := s.scheduledDesired(g, live, es.resize().Over(live)); asked && s.Cause != "" {
		es = es.under(edits{s.byEntry(settings.Desired, desired, g.desired.period)})
	}
	return es
}

// scheduledDesired is the winning entry's desired, or else the nodes that entries have taken. after has the bounds that it must fit.
func (s Sizer) scheduledDesired(g given, live, after group.Sizes) (desired int, asked bool) {
	fitted := func(nodes int) int { return max(min(nodes, after.Max), after.Min) }
	if g.desired.period == nil {
		desired = fitted(s.Own(live).Desired)
		return desired, s.lowered() && desired > max(live.Desired, *s.Written.Wrote.Desired)
	}
	desired = fitted(g.desired.number)
	// Only an entry's own start or max takes an autoscaler's nodes. The end of another takes back just those that it added.
	mayCut := s.Starting == g.desired.period.ID() || g.caps(live.Desired) || s.ours(settings.Desired, live)
	allowed := mayCut || desired > live.Desired
	return desired, allowed && !has(s.Written.Given, settings.Desired, g.desired.number)
}

func (s Sizer) byEntry(name settings.Name, number int, period *settings.Period) edit {
	id := string(state.ByEntry) + group.ShortHash(name, number, s.Changed.UnixNano())
	return edit{SizeValue: state.SizeValue{Edit: id, Number: number}, name: name, at: s.Changed, period: period, field: &state.SizeRecord{}}
}

// takeOwnBounds makes each edit of a bound that entries are in the way of the group's own, for their end to return to.
// It returns the other edits.
func (s Sizer) takeOwnBounds(in decision.Input, parameters edits) edits {
	if in.AwaitQuiet().HasStep() {
		return parameters // The other bound may be about to follow.
	}
	live, g := in.ASG.Sizes, combine(s.Entries)
	own := parameters.resize().Over(s.Own(live))
	conflict := group.Resize{Min: &own.Min, Max: &own.Max}.Contradiction()
	held := s.heldByEntries(live, parameters, conflict != nil)
	for _, e := range held {
		switch {
		case e.olderThanTable(in) && e.Number < sizeOf(s.Own(live), e.name):
			e.field.Settle(e.SizeValue, false)
		case conflict != nil:
			why := fmt.Sprintf("%v; until that is put right, the entry in force ends with the %s from before it", conflict, e.name)
			in.Reject(condition.ScheduleArea, settings.Rejection{Parameter: in.Settings.Source(e.name), Why: why})
		default:
			s.record(e.name, new(sizeOf(s.plain(live), e.name)), &e.Number)
			e.field.Settle(e.SizeValue, false)
			// The same max, written again, changes nothing that would have a notice.
			if left := s.leftover.Max; e.name == settings.Max && left != nil && left.Follows && left.Before == e.Number {
				in.Tell(condition.MaxFollows.With("entries", "an edit of max", "nodes", live.Desired, "want", e.Number))
			}
		}
	}
	s.showOverridden(in, g)
	return parameters.where(func(e edit) bool { return !slices.Contains(held, e) })
}

// heldByEntries returns the edits of bounds that entries are in the way of. atOdds says that they contradict the group's own bounds.
func (s Sizer) heldByEntries(live group.Sizes, parameters edits, atOdds bool) edits {
	g, scheduled := combine(s.Entries), s.scheduled(live)
	after := parameters.under(scheduled).resize().Over(s.plain(live))
	fitsOnlyEntries := atOdds && after.Min <= after.Max
	_, withDesired := parameters.named(settings.Desired)
	follows := s.leftover.Max != nil && s.leftover.Max.Follows && !withDesired && !s.confirmed
	return parameters.where(func(e edit) bool {
		_, asked := scheduled.named(e.name)
		switch {
		case e.name == settings.Desired:
			return false
		case asked, g.bound(e.name, e.Number).period != nil:
			return true
		case e.name == settings.Min:
			return fitsOnlyEntries && e.field.Conflicted // Someone who raises min during a sale needs the nodes now.
		}
		// A higher max that is still below desired is no cut, and so is where max is to follow desired to.
		newTarget := follows && !e.lowered() && e.Number < live.Desired
		return fitsOnlyEntries || newTarget
	})
}

// showOverridden finds the bounds that were written during an entry, and wait for its end.
func (s Sizer) showOverridden(in decision.Input, g given) {
	for _, e := range s.parameters(in) {
		if e.name == settings.Desired || e.field.InForce || !has(s.Written.Own, e.name, e.Number) || e.olderThanTable(in) {
			continue
		}
		if to := g.bound(e.name, e.Number); to.period != nil && to.number != e.Number {
			in.Found(condition.EditOverridden.With("edit", e, "id", e.Edit, "entry", to.period, "end", to.period.Until,
				"size", e.name, "value", to.number))
		}
	}
}

// Asked returns the parameters' sizes, with what the entries in force make of the bounds.
func (s Sizer) Asked(values settings.Values) group.Resize {
	r, g := group.Resize{Min: values.Min, Desired: values.Desired, Max: values.Max}, combine(s.Entries)
	for _, name := range bounds {
		bound := settings.SizeIn(&r, name)
		if own := cmp.Or(*bound, *settings.SizeIn(&s.Written.Own, name)); own != nil {
			*bound = new(g.bound(name, *own).number)
		} else if given := g.of(name); given.period != nil {
			*bound = &given.number
		}
	}
	return r
}

// settledBounds are the bounds that the group should have by now. Those that nodetend has yet to apply are left out.
func (s Sizer) settledBounds(in decision.Input) (es edits) {
	g, parameters := combine(s.Entries), s.parameters(in)
	for _, name := range bounds {
		e, written := parameters.named(name)
		givenUp := s.GivenUp != nil && s.GivenUp.Cuts[name] == e.SizeValue
		switch to := g.of(name); {
		case to.period != nil && has(s.Written.Given, name, to.number):
			e = s.byEntry(name, to.number, to.period)
			e.field.InForce = true
		case g.bound(name, e.Number).period != nil, s.ours(name, in.ASG.Sizes), !written, !e.settled(), givenUp:
			continue
		}
		es = append(es, e)
	}
	return es
}

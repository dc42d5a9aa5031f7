package schedule

import (
	"cmp"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// Asker is the period behind an intent. There is none behind an end.
func (s Entries) Asker(i *state.Intent) (state.EntryInForce, bool) {
	if at := index(s.Periods, i.Period); at >= 0 {
		return s.Periods[at], true
	}
	return state.EntryInForce{}, false
}

// Settle takes in that an intent has been applied, or passed over.
func (s Entries) Settle(name settings.Name, applied bool) {
	intent := s.Intent(name)
	switch at := index(s.Periods, intent.Period); {
	case name != settings.Desired && at >= 0:
		intent.Settled, intent.Moved = true, intent.Moved || applied
		return
	case name == settings.Desired && at >= 0:
		s.Periods[at].DesiredDone = true
	case name == settings.Desired:
		s.RaiseTo = 0
	}
	*s.Slot(name) = nil
}

// Reopen asks again for a size of a period, which was passed over.
func (s Entries) Reopen(name settings.Name, period string) {
	at := index(s.Periods, period)
	if at < 0 {
		return
	}
	s.Periods[at].Starting = true
	if name == settings.Desired {
		s.Periods[at].DesiredDone, s.Periods[at].Hidden = false, false
	}
	if intent := s.Intent(name); intent != nil && intent.Period == period {
		intent.Settled = false
	}
}

// ask makes an intent, unless there is this very one.
func (s Entries) ask(in Input, name settings.Name, number int, period string) *state.Intent {
	old := cmp.Or(s.Intent(name), &state.Intent{})
	if old.ID == "" || old.Number != number || old.Period != period {
		*s.Slot(name) = &state.Intent{
			ID: "schedule-" + group.ShortHash(name, number, period, in.Now.UnixNano()), Number: number, At: in.Now, Period: period,
			Before: old.Before, Moved: old.Moved,
		}
	}
	return s.Intent(name)
}

// size is a number, and the period that gives it. No period means that none does.
type size struct {
	number int
	period string
}

// atMost lowers a size to a limit that is given, which then answers for it.
func (s size) atMost(limit size) size {
	if limit.period != "" && limit.number < s.number {
		return limit
	}
	return s
}

func (s size) atLeast(limit size) size {
	if limit.period != "" && limit.number > s.number {
		return limit
	}
	return s
}

// given are the sizes of all the entries in force.
type given struct{ min, desired, max size }

// combine lets each period win over those before it. Their other sizes move as little as it takes to fit.
func combine(periods []state.EntryInForce) (g given) {
	for _, p := range periods {
		of := func(number *int) size {
			if number == nil {
				return size{}
			}
			return size{*number, p.ID()}
		}
		own := given{of(p.Sizes.Min), of(p.Sizes.Desired), of(p.Sizes.Max)}
		if g.min.period != "" {
			g.min = own.fitMin(g.min)
		}
		if g.max.period != "" {
			g.max = own.fitMax(g.max)
		}
		if g.desired.period != "" {
			g.desired.number = g.desired.atLeast(own.min).atMost(own.max).number
		}
		g = given{cmp.Or(own.min, g.min), cmp.Or(own.desired, g.desired), cmp.Or(own.max, g.max)}
	}
	return g
}

func (g given) fitMin(s size) size { return s.atMost(g.desired).atMost(g.max) }
func (g given) fitMax(s size) size { return s.atLeast(g.desired).atLeast(g.min) }

// askBounds holds each bound that an entry gives or needs moved, and returns the others.
func (s Entries) askBounds(in Input, g given) {
	low := unscheduled(s.Min, in.Parameters.Min, in.Waiting.Min, in.Sizes.Min)
	high := unscheduled(s.Max, in.Parameters.Max, in.Waiting.Max, in.Sizes.Max)
	// A bound that is only remembered gives way to one that someone has written since.
	if s.Min.HasMoved() && in.Parameters.Min == nil {
		low = min(low, high)
	} else if s.Max.HasMoved() && in.Parameters.Max == nil {
		high = max(high, low)
	}
	// Between a start and an end, a bound that someone else has moved is drift, and is not fitted again.
	if s.Cause != "" || s.Min != nil || in.Waiting.Min != nil {
		s.askBound(in, settings.Min, cmp.Or(g.min, fitted(g.fitMin, low, in.Waiting.Min)), in.Sizes.Min)
	}
	if s.Cause != "" || s.Max != nil || in.Waiting.Max != nil {
		s.askBound(in, settings.Max, cmp.Or(g.max, fitted(g.fitMax, high, in.Waiting.Max)), in.OwnMax)
	}
}

// fitted is a bound as the entries need it. They keep hold of it while a waiting edit would not fit them.
// Otherwise they would let go of it and take it again without end.
func fitted(fit func(size) size, bound int, waiting *int) size {
	to := fit(size{number: bound})
	if to.period == "" && waiting != nil {
		to.period = fit(size{number: *waiting}).period
	}
	return to
}

// unscheduled is what a bound would be with no entry in force.
func unscheduled(intent *state.Intent, parameter, waiting *int, live int) int {
	if intent.HasMoved() {
		return *cmp.Or(parameter, &intent.Before)
	}
	return *cmp.Or(waiting, &live)
}

func (s Entries) askBound(in Input, name settings.Name, to size, live int) {
	if to.period == "" && !s.Intent(name).HasMoved() {
		*s.Slot(name) = nil
	} else if intent := s.ask(in, name, to.number, to.period); !intent.Moved {
		intent.Before = live
	}
}

// askDesired asks once for the desired of the entry that wins, or else for the raise that an end brings.
func (s Entries) askDesired(in Input, g given) {
	if at := index(s.Periods, g.desired.period); at >= 0 {
		winner := &s.Periods[at]
		if winner.Hidden && g.desired.number <= in.Sizes.Desired {
			winner.DesiredDone = true
		}
		if !winner.DesiredDone {
			winner.Starting, s.RaiseTo = true, 0
			s.ask(in, settings.Desired, g.desired.number, g.desired.period)
			return
		}
		for i, p := range s.Periods[:at] {
			s.Periods[i].Hidden = p.Sizes.Desired != nil && !p.DesiredDone
		}
	}
	bounds := s.bounds(in)
	to, edited := min(s.RaiseTo, bounds.Max), in.Waiting.Desired
	// Someone's own desired, which fits now, says more than the one from before the entry.
	editFits := edited != nil && bounds.Min <= *edited && *edited <= bounds.Max
	if to <= in.Sizes.Desired || to <= bounds.Min || editFits {
		s.Desired, s.RaiseTo = nil, 0
		return
	}
	s.ask(in, settings.Desired, to, "")
}

// bounds are the group's once all that is waiting has been applied.
func (s Entries) bounds(in Input) group.Sizes {
	waiting := in.Waiting
	for _, name := range []settings.Name{settings.Min, settings.Max} {
		if intent := s.Intent(name); intent.IsOpen() {
			*settings.SizeIn(&waiting, name) = &intent.Number
		} else if intent != nil {
			*settings.SizeIn(&waiting, name) = nil
		}
	}
	return waiting.Over(in.Sizes)
}

// StandIn returns the parameters' sizes with the bounds that entries hold in their place.
func (s Entries) StandIn(values settings.Values) group.Resize {
	r := group.Resize{Min: values.Min, Desired: values.Desired, Max: values.Max}
	for _, name := range []settings.Name{settings.Min, settings.Max} {
		if intent := s.Intent(name); intent != nil {
			*settings.SizeIn(&r, name) = &intent.Number
		}
	}
	return r
}

// Without returns a group's sizes with the bounds that it would have if every entry ended now.
func (s Entries) Without(values settings.Values, sizes group.Sizes) group.Sizes {
	sizes.Min, sizes.Max = unscheduled(s.Min, values.Min, nil, sizes.Min), unscheduled(s.Max, values.Max, nil, sizes.Max)
	return sizes
}

package settings

import (
	"iter"
	"slices"
	"time"
)

// This file places a span in time. A time on a zone's clocks is given as if it were in UTC, where every day has 24 hours.

func onClock(at time.Time, zone *time.Location) time.Time {
	_, offset := at.In(zone).Zone()
	return at.UTC().Add(time.Duration(offset) * time.Second)
}

// firstAt is the first moment at which a zone's clocks show a time or a later one.
// So a time that daylight saving repeats comes once, and one that it skips comes with the jump.
func firstAt(wall time.Time, zone *time.Location) time.Time {
	offsetAt := func(at time.Time) time.Duration { return onClock(at, zone).Sub(at) }
	before, after := offsetAt(wall.Add(-day)), offsetAt(wall.Add(day))
	for _, offset := range []time.Duration{before, after} {
		if at := wall.Add(-offset); offsetAt(at) == offset {
			return at
		}
	}
	jump, _ := wall.Add(-before).In(zone).ZoneBounds()
	return jump.UTC()
}

func (s span) startsOn(date time.Time) bool {
	return s.days[date.Weekday()]&(1<<((date.Day()-1)/7)) != 0
}

// occurrences yields each start and end on the clock, from the first that ends after a time on it.
// Whole days in a row are one, unless they never end.
func (s span) occurrences(wall time.Time) iter.Seq2[time.Time, time.Time] {
	joins := s.start == 0 && s.length == day && slices.Min(s.days[:]) != everyWeek
	return func(yield func(from, until time.Time) bool) {
		for date := wall.Add(-s.start - s.length).Truncate(day).Add(day); ; date = date.Add(day) {
			if !s.startsOn(date) {
				continue
			}
			from, until := date.Add(s.start), date.Add(s.start+s.length)
			for joins && s.startsOn(from.Add(-day)) {
				from = from.Add(-day)
			}
			for joins && s.startsOn(until) {
				until = until.Add(day)
			}
			if !yield(from, until) {
				return
			}
		}
	}
}

// period is the span's first occurrence that ends after a moment, or its only one. It is for an entry, which must start only once.
func (s span) period(now time.Time) (from, until time.Time) {
	if !s.recurs() {
		return s.from, s.until
	}
	for start, end := range s.occurrences(onClock(now, s.zone)) {
		from, until = firstAt(start, s.zone), firstAt(end, s.zone)
		if until.After(now) && until.After(from) {
			break
		}
	}
	return from, until
}

// covers reports whether the clocks show a time within the span, as they may twice when they go back.
// The answer holds until next. If that is not after the moment, it holds for ever.
func (s span) covers(at time.Time) (covered bool, next time.Time) {
	from, until, shift := s.from, s.until, time.Time{}
	if s.recurs() {
		wall := onClock(at, s.zone)
		for start, end := range s.occurrences(wall) {
			from, until = at.Add(start.Sub(wall)), at.Add(end.Sub(wall))
			break
		}
		_, shift = at.In(s.zone).ZoneBounds()
	}
	if at.Before(from) {
		return false, sooner(at, from, shift)
	}
	return at.Before(until), sooner(at, until, shift)
}

// sooner is the first of two moments, but the second counts only if it is still to come.
func sooner(now, first, second time.Time) time.Time {
	if second.After(now) && second.Before(first) {
		return second.UTC()
	}
	return first
}

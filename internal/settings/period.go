package settings

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Schedules are the settings that have entries. The later one wins.
var Schedules = []Name{Schedule, Override}

// A Period is one stretch of time for which an entry is in force.
type Period struct {
	Setting Name         `json:"setting"`
	Entry   string       `json:"entry"`
	Sizes   group.Resize `json:"sizes"`
	From    time.Time    `json:"from"`
	Until   time.Time    `json:"until"`
}

// ID is the same however the entry is spelt, and wherever it stands in its setting.
func (p Period) ID() string {
	return group.ShortHash(p.Setting, p.From.Unix(), p.Until.Unix(), p.Sizes)
}

func (p Period) String() string {
	return fmt.Sprintf("the %s entry %s", p.Setting, phrase.Quote(p.Entry))
}

// Periods has, for each of a setting's entries, the period that is in force or else the next, if there is one.
func (v Values) Periods(setting Name, now time.Time) []Period {
	entries := v.Schedule
	if setting == Override {
		entries = v.Override
	}
	var periods []Period
	for _, e := range entries {
		p := Period{Setting: setting, Entry: e.Text, Sizes: e.Sizes, From: e.from, Until: e.until}
		if e.window != nil {
			p.From, p.Until = e.window.period(now)
		}
		if p.Until.After(now) {
			periods = append(periods, p)
		}
	}
	return periods
}

// NextBoundary is the first start or end of an entry after a moment. It is zero if there is none.
func (v Values) NextBoundary(now time.Time) time.Time {
	var moments []time.Time
	for _, p := range slices.Concat(v.Periods(Schedule, now), v.Periods(Override, now)) {
		moments = append(moments, p.Until)
		if p.From.After(now) {
			moments = append(moments, p.From)
		}
	}
	if len(moments) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(moments, time.Time.Compare)
}

// period is the window's first opening that ends after a moment. Whole days in a row are one period, unless they never end.
func (w window) period(now time.Time) (from, until time.Time) {
	year, month, date := now.In(w.zone).Date()
	joins := w.from == 0 && w.to == minutesPerDay && slices.Contains(w.days[:], false)
	for day := time.Date(year, month, date-7, 0, 0, 0, 0, time.UTC); ; day = day.AddDate(0, 0, 1) {
		continues := joins && w.days[(day.Weekday()+6)%7]
		if !w.days[day.Weekday()] || continues {
			continue
		}
		end := day.Add(time.Duration(w.to) * time.Minute)
		if w.to < w.from {
			end = end.AddDate(0, 0, 1)
		}
		for joins && w.days[end.Weekday()] {
			end = end.AddDate(0, 0, 1)
		}
		from, until = firstAt(day.Add(time.Duration(w.from)*time.Minute), w.zone), firstAt(end, w.zone)
		if until.After(now) && until.After(from) {
			return from, until
		}
	}
}

// firstAt is the first moment at which a zone's clocks show a time, given as if in UTC, or a later one.
// So a time that daylight saving repeats comes once, and one that it skips comes with the jump.
func firstAt(wall time.Time, zone *time.Location) time.Time {
	offsetAt := func(at time.Time) time.Duration {
		_, seconds := at.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offsetAt(wall.AddDate(0, 0, -1)), offsetAt(wall.AddDate(0, 0, 1))
	for _, offset := range []time.Duration{before, after} {
		if at := wall.Add(-offset); offsetAt(at) == offset {
			return at
		}
	}
	jump, _ := wall.Add(-before).In(zone).ZoneBounds()
	return jump.UTC()
}

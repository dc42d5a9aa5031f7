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
		p := Period{Setting: setting, Entry: e.Text, Sizes: e.Sizes}
		p.From, p.Until = e.span.period(now)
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

package baseline_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/rules/decision/decisiontest"
)

func at(hour int) time.Time { return decisiontest.Now.Add(time.Duration(hour) * time.Hour) }

// look observes a group of three at an hour, with that many of them in service.
func look(r *baseline.Record, hour int, serving int) {
	live := decisiontest.Group(decisiontest.Sizes(0, 3, 6))
	live.ASG.ReadAt, live.ASG.Instances = at(hour), live.ASG.Instances[:serving]
	r.Observe(live.Nodegroup, live.ASG, time.Time{})
}

func TestASecondLookChangesTheRecordOnlyIfTheGroupHasChanged(t *testing.T) {
	for name, test := range map[string]struct {
		since      func(*group.Live)
		lastChange time.Time
		readAnew   bool
		periods    int
		outside    bool
	}{
		"nothing":                {since: func(*group.Live) {}, periods: 1},
		"an update left no mark": {since: func(*group.Live) {}, lastChange: at(0), readAnew: true, periods: 1},
		"sizes":                  {since: func(l *group.Live) { l.ASG.Sizes.Max++ }, readAnew: true, periods: 1},
		"zones":                  {since: func(l *group.Live) { l.ASG.Instances[0].Zone = "b" }, readAnew: true, periods: 1},
		"someone's release":      {since: func(l *group.Live) { l.Nodegroup.Release = decisiontest.NewRelease }, periods: 2, outside: true},
		"made again": {
			since: func(l *group.Live) { l.Nodegroup.Release, l.ASG.Name = decisiontest.NewRelease, "other" }, readAnew: true, periods: 2,
		},
	} {
		var r baseline.Record
		look(&r, 0, 3)
		live := decisiontest.Group(decisiontest.Sizes(0, 3, 6))
		live.ASG.ReadAt = at(1)
		test.since(&live)
		r.Observe(live.Nodegroup, live.ASG, test.lastChange)
		if r.At.Equal(at(1)) != test.readAnew || len(r.Periods) != test.periods || r.Current().Outside != test.outside {
			t.Errorf("%s: the record is %+v", name, r)
		}
	}
}

func TestOnlyHoursWithNodesCountAndAShortageIsDatedFromItsStart(t *testing.T) {
	for name, test := range map[string]struct {
		serving []int // at each hour
		ran     int
		short   time.Time
	}{
		"always full":       {serving: []int{3, 3, 3, 3}, ran: 3},
		"always empty":      {serving: []int{0, 0, 0, 0}, short: at(0)},
		"emptied":           {serving: []int{3, 1, 0, 0}, ran: 2, short: at(1)},
		"empty for a while": {serving: []int{3, 0, 0, 3, 3}, ran: 2},
	} {
		var r baseline.Record
		for hour, serving := range test.serving {
			look(&r, hour, serving)
		}
		got := r.Current().RanFor(at(len(test.serving) - 1))
		if got != time.Duration(test.ran)*time.Hour || !r.ShortSince.Equal(test.short) {
			t.Errorf("%s: it ran for %v, and is short since %v", name, got, r.ShortSince)
		}
	}
}

func TestPeriodOfFindsTheLastOfTheEightPeriodsKept(t *testing.T) {
	r := baseline.Record{Channel: release.ChannelOf(decisiontest.Group(group.Sizes{}).Nodegroup)}
	name := func(day int) string { return fmt.Sprintf("1.33.8-202601%02d", day) }
	for hour, day := range []int{1, 2, 3, 4, 5, 6, 7, 8, 3} {
		r.Ran(baseline.ReleasePeriod{Release: name(day), Began: at(hour)})
	}
	for row, test := range map[string]struct {
		day          int
		began, until time.Time
	}{
		"dropped":   {day: 1},
		"over":      {day: 2, began: at(1), until: at(2)},
		"run again": {day: 3, began: at(8)},
	} {
		period, until, found := r.PeriodOf(r.Channel.Family().Build(name(test.day)))
		if found == test.began.IsZero() || !period.Began.Equal(test.began) || !until.Equal(test.until) {
			t.Errorf("%s: got %+v until %v, %v", row, period, until, found)
		}
	}
}

package state_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/state"
)

func at(hour int) time.Time { return decisiontest.Now.Add(time.Duration(hour) * time.Hour) }

// look observes a group of three at an hour, with that many of them in service.
func look(r *state.Baseline, hour int, serving int) {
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
		var r state.Baseline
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

func TestAShortageIsDatedFromItsStart(t *testing.T) {
	for name, test := range map[string]struct {
		serving []int // at each hour
		short   time.Time
	}{
		"always full":       {serving: []int{3, 3, 3, 3}},
		"always empty":      {serving: []int{0, 0, 0, 0}, short: at(0)},
		"emptied":           {serving: []int{3, 1, 0, 0}, short: at(1)},
		"empty for a while": {serving: []int{3, 0, 0, 3, 3}},
	} {
		var r state.Baseline
		for hour, serving := range test.serving {
			look(&r, hour, serving)
		}
		if !r.ShortSince.Equal(test.short) {
			t.Errorf("%s: it is short since %v", name, r.ShortSince)
		}
	}
}

func TestOnFindsTheLastOfTheEightPeriodsKept(t *testing.T) {
	r := state.Baseline{Channel: release.ChannelOf(decisiontest.Group(group.Sizes{}).Nodegroup)}
	name := func(day int) string { return fmt.Sprintf("1.33.8-202601%02d", day) }
	for hour, day := range []int{1, 2, 3, 4, 5, 6, 7, 8, 3} {
		r.Ran(state.ReleasePeriod{Release: name(day), Began: at(hour)}, at(hour))
	}
	for row, test := range map[string]struct {
		day          int
		began, until time.Time
	}{
		"dropped":   {day: 1},
		"over":      {day: 2, began: at(1), until: at(2)},
		"run again": {day: 3, began: at(8)},
	} {
		run := r.Periods.On(release.BuildOf(name(test.day)))
		if !run.Last().Began.Equal(test.began) || !run.Ended.Equal(test.until) {
			t.Errorf("%s: got %+v", row, run)
		}
	}
}

func TestANewKubernetesVersionBeginsAPeriodButEndsNoRun(t *testing.T) {
	const bottlerocket = "1.52.0-29cc92cc"
	r := state.Baseline{Periods: state.ReleasePeriods{{Release: bottlerocket, Began: at(0), Evidence: release.Evidence{Since: at(1)}}}}
	r.Ran(state.ReleasePeriod{Release: bottlerocket, Kubernetes: "1.33", Began: at(2)}, at(2))
	if len(r.Periods) != 1 || r.Current().Kubernetes != "1.33" {
		t.Fatalf("a period that had no version is now %+v", r.Periods)
	}
	r.Ran(state.ReleasePeriod{Release: bottlerocket, Kubernetes: "1.34", Began: at(4)}, at(5))
	if ran := r.Periods.On("1.52.0").RanFor(at(7)); len(r.Periods) != 2 || ran != 5*time.Hour {
		t.Errorf("the build has run for %v, in %+v", ran, r.Periods)
	}
}

func TestGoingBackAVersionOnOneReleaseIsARollback(t *testing.T) {
	var r state.Baseline
	for hour, version := range []string{"1.34", "1.33", "1.34"} {
		r.Ran(state.ReleasePeriod{Release: "1.52.0-29cc92cc", Kubernetes: version, Began: at(hour)}, at(hour))
		if want := version == "1.33"; r.Periods.WentBack(hour) != want || r.TakenBack.IsZero() == want {
			t.Errorf("on %s: went back is %v, at %v", version, r.Periods.WentBack(hour), r.TakenBack)
		}
	}
}

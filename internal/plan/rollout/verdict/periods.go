package verdict

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/state"
)

// trial is the time in which alarms are about one of a group's periods. The last one lasts until the time given.
func trial(periods state.ReleasePeriods, i int, until time.Time) Trial {
	t := Trial{From: periods[i].Began, Until: until}
	if i+1 < len(periods) {
		t.Until = periods[i+1].Began
	}
	if periods.WentBack(i) {
		t.From, t.OnlyNew = periods[i].Since, true // Until then, an alarm is about the release that the group left.
	}
	return t
}

// JudgePeriods returns a group's periods with their evidence as of a time. Those that the group has closed cost no read.
func (w Witness) JudgePeriods(periods state.ReleasePeriods, until time.Time) state.ReleasePeriods {
	periods = slices.Clone(periods)
	for i := range periods {
		periods[i].Evidence = w.Judge(periods[i].Evidence, trial(periods, i, until))
	}
	return periods
}

// ObservePeriods is Observe for the periods of an idle group. It closes those that are over.
func (w Witness) ObservePeriods(periods state.ReleasePeriods, asg group.ASG) {
	for i := range periods {
		if t := trial(periods, i, asg.ReadAt); i+1 < len(periods) {
			periods[i].Evidence = w.Judge(periods[i].Evidence, t)
		} else {
			periods[i].Evidence = w.Observe(periods[i].Evidence, t, asg)
		}
	}
}

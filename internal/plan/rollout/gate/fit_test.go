package gate

import (
	"cmp"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/state"
)

const day = 24 * time.Hour

// It is 09:00 on Monday 9 March, and the update takes two hours.
var fitCases = map[string]struct {
	set     []string
	late    time.Duration
	kind    change.Kind
	hold    *condition.Entry
	until   time.Duration
	overrun bool
}{
	"to the minute":                 {set: []string{"window=06:00-11:00"}},
	"a minute short":                {set: []string{"window=06:00-10:59"}, hold: condition.TooLate, until: 21 * time.Hour},
	"windows that meet":             {set: []string{"window=06:00-10:00; 11:00-13:00 Europe/Berlin"}},
	"only just fits, a little late": {set: []string{"window=08:51-10:51"}, overrun: true},
	"only just fits, too late":      {set: []string{"window=08:50-10:50"}, hold: condition.TooLate, until: day - 10*time.Minute},
	"never fits, at the opening":    {set: []string{"window=Mon 09:00-09:30"}, overrun: true},
	"never fits, later on":          {set: []string{"window=Mon 08:45-09:15"}, hold: condition.TooLate, until: 7*day - 15*time.Minute},
	"fits on Tuesday":               {set: []string{"window=09:00-10:30; Tue 09:00-11:00"}, hold: condition.WindowTooShort, until: day},
	"fits once a month":             {set: []string{"window=09:00-10:00; Mon#1 09:00-12:00"}, hold: condition.WindowTooShort, until: 28 * day},
	"never fits, but nearly does":   {set: []string{"window=09:00-09:20; Tue 09:00-10:50"}, hold: condition.WindowTooShort, until: day},
	"a freeze is near":              {set: []string{"freeze=2026-03-09T10:00..2026-03-10T09:00"}, hold: condition.TooLate, until: day},
	"a long freeze cuts its window": {
		set: []string{"window=09:00-12:00", "freeze=2026-03-09T10:00..2026-06-08"}, hold: condition.WindowTooShort, until: 92 * day,
	},
	"too late for its last window": {set: []string{"window=2026-03-09T06:00..2026-03-09T10:00"}, hold: condition.NeverOpens},
	"late for a week":              {set: []string{"window=06:00-10:00"}, late: 7 * day, hold: condition.TooLate, until: 21 * time.Hour},
	"late for two":                 {set: []string{"window=06:00-10:00"}, late: 14 * day, overrun: true},
	"late, but in a short window": {
		set: []string{"window=09:00-09:30; Tue 09:00-12:00"}, late: 14 * day, hold: condition.WindowTooShort, until: day,
	},
	"expedited": {set: []string{"window=06:00-10:00", "cluster:freeze=2026-03-09T10:00..2026-03-10", "expedite=20260304"}},
	"a recycle": {set: []string{"window=06:00-09:01"}, kind: change.Recycle},
}

func TestAnUpdateFitsItsWindow(t *testing.T) {
	for name, test := range fitCases {
		t.Run(name, func(t *testing.T) {
			r, _ := request(test.set...)
			r.Change.Kind = cmp.Or(test.kind, change.InPlace)
			r.History.LastUpdate = state.TimedUpdate{Took: 2 * time.Hour, Nodes: 3, AtATime: r.Group.UpdateConfig.Unavailable.Of(3)}
			if test.late > 0 {
				r.History.LateSince = r.Now.Add(-test.late)
			}
			why := Check(r, Starting)
			decisiontest.Is(t, why, decisiontest.Any(test.hold))
			if why == nil && test.overrun != (Overrun(r) > 0) {
				t.Errorf("the overrun is %v", Overrun(r))
			}
			if why != nil && test.until > 0 && why.Until.Sub(r.Now) != test.until {
				t.Errorf("it waits until %v; want for %v", why.Until, test.until)
			}
		})
	}
}

func TestLatenessCountsOnlyWhileAnUpdateQueues(t *testing.T) {
	r, _ := request("window=06:00-09:05")
	first := r.Now
	for range 2 {
		ForgetLateness(r, decision.Due(r.Change).Held(Check(r, Starting)))
		r.Now = r.Now.Add(day)
	}
	ForgetLateness(r, decision.Due(r.Change).Held(condition.NoFreeSlot.With()))
	if !r.History.LateSince.Equal(first) {
		t.Errorf("it is late since %v; want %v", r.History.LateSince, first)
	}
	ForgetLateness(r, decision.Due(r.Change).Held(condition.Denied.With()))
	if !r.History.LateSince.IsZero() {
		t.Error("a denied release is still late")
	}
}

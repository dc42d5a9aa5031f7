package gate

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/pace"
	"github.com/nodetend/nodetend/internal/settings"
)

// This file has the gate that fits an update by EKS, which nobody can stop, into its window.

const (
	// startWithin is how long after its opening a window counts as whole. An update that only just fits could otherwise never start.
	startWithin = 10 * time.Minute
	// compareFor is how far ahead a longer window is waited for. It takes in the next of any monthly one.
	compareFor = 36 * 24 * time.Hour
	// lateFor is how long an update may be too late for its windows. After that, others that always take the slot first would starve it.
	lateFor = 8 * 24 * time.Hour
)

// opening is an unbroken time in which updates may run.
type opening struct{ from, until time.Time }

func (o opening) length() time.Duration { return o.until.Sub(o.from) }

// Overrun is the estimate of an update that would outlast its window if it started now, and otherwise zero.
func Overrun(r Request) time.Duration {
	_, expedited := r.Expediting()
	unlimited := len(r.Settings.Windows)+len(r.Settings.Freezes) == 0
	if r.Change.Kind != change.InPlace || r.Change.Emergency || expedited || unlimited {
		return 0
	}
	takes := pace.Estimate(r.Pace())
	if ends := r.Now.Add(takes); r.Settings.Closes(r.Now, ends).Equal(ends) {
		return 0
	}
	return takes
}

// Pace is what the change's batch rests on, short of what takes a read.
func (r Request) Pace() pace.Input {
	return pace.Input{
		Live: r.Live(), Settings: r.Settings, Change: r.Change, Tries: r.History.TriesAt(r.Change.Goal), Last: r.History.LastUpdate,
	}
}

func fitsWindow(r Request) *condition.Condition {
	takes := Overrun(r)
	if takes == 0 {
		return nil
	}
	usable := usableOpenings(r.Settings, r.Now, takes)
	if len(usable) == 0 || usable[0].from.After(r.Now) {
		return waitFor(usable, condition.WindowTooShort.With("takes", takes))
	}
	justOpened := r.Now.Before(usable[0].from.Add(startWithin))
	overdue := r.Now.Sub(cmp.Or(r.History.LateSince, r.Now)) > lateFor
	if justOpened || overdue {
		return nil
	}
	return waitFor(usable[1:], condition.TooLate.With("takes", takes))
}

func waitFor(usable []opening, why *condition.Condition) *condition.Condition {
	if len(usable) == 0 {
		return condition.NeverOpens.With()
	}
	return why.Till(usable[0].from)
}

// usableOpenings are those that are long enough for an update, from the present one on. If none is, they are the longest.
func usableOpenings(s settings.Settings, now time.Time, takes time.Duration) []opening {
	// An opening that began before this is long enough, so its true start does not matter.
	at := now.Add(-takes - startWithin)
	var all []opening
	var longest time.Duration
	for limit := now.Add(settings.Horizon); ; {
		from := s.Opens(at, limit)
		if !from.Before(limit) {
			break
		}
		at = s.Closes(from, now.Add(settings.Horizon))
		if !at.After(now) {
			continue
		}
		all, longest = append(all, opening{from, at}), max(longest, at.Sub(from))
		// The next opening may be months off, behind a freeze, so the comparison begins with it.
		if len(all) == 2 {
			limit = from.Add(compareFor)
		}
	}
	enough := takes
	if longest < takes {
		enough = longest - time.Hour // Daylight saving can make the same window an hour longer.
	}
	return slices.DeleteFunc(all, func(o opening) bool { return o.length() < enough })
}

func keepLateSince(r Request, why *condition.Condition) {
	if why.Is(condition.TooLate) {
		r.History.LateSince = cmp.Or(r.History.LateSince, r.Now)
	}
}

// ForgetLateness starts the count afresh once there is no update, or it waits for something other than a window or a slot.
func ForgetLateness(r Request, p decision.Pending) {
	queued := p.Why.Is(condition.TooLate, condition.WindowTooShort, condition.WindowClosed, condition.Frozen) || WaitsForSlot(p.Why)
	if !queued && !p.Ready() {
		r.History.LateSince = time.Time{}
	}
}
